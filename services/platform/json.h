// Results as JSON.
#ifndef STRIDE_SERVICES_PLATFORM_JSON_H_
#define STRIDE_SERVICES_PLATFORM_JSON_H_

#include <nlohmann/json.hpp>

#include "stride/v1/evaluation.pb.h"

namespace stride {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 are replaced.
std::string Dump(const Json& value, int indent = -1);

// To standard output: as JSON, or as an indented "key: value" list with rounded numbers.
void Print(const Json& result, bool as_json);

// Every field by its name, with null for an absent one, and 64-bit integers as numbers.
Json ToJson(const google::protobuf::Message& message);
// With the walk test's measures at the top level.
Json VerdictJson(const v1::Verdict& verdict);

}  // namespace stride

#endif  // STRIDE_SERVICES_PLATFORM_JSON_H_
