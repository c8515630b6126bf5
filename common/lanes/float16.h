// Numbers at half their size, for the network. They keep eleven bits, and are held to ±65,504.
#ifndef STRIDE_COMMON_LANES_FLOAT16_H_
#define STRIDE_COMMON_LANES_FLOAT16_H_

#include <string>

#include "google/protobuf/repeated_field.h"

namespace stride {

// Leaves `values` empty.
void MoveToFloat16(google::protobuf::RepeatedField<float>* values, std::string* bytes);
void FromFloat16(const std::string& bytes, google::protobuf::RepeatedField<float>* values);

}  // namespace stride

#endif  // STRIDE_COMMON_LANES_FLOAT16_H_
