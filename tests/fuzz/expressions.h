// What the fuzzer of expressions and its quick, seeded form share.
#ifndef STRIDE_TESTS_FUZZ_EXPRESSIONS_H_
#define STRIDE_TESTS_FUZZ_EXPRESSIONS_H_

#include <optional>
#include <string>

#include "common/expression/compiler.h"

namespace stride {

// Each byte stands for a piece of the language, which reaches deeper than bytes as they are.
inline std::string TextOfPieces(std::string_view bytes) {
  constexpr std::string_view kPieces[] = {
      "x",     "v",    "feet",   "none",  "0",    "1",   "2.5",   "1e38",   "+",
      "-",     "*",    "/",      "^",     "<",    "==",  " and ", " or ",   "not ",
      "(",     ")",    ")",      ")",     ",",    ",",   "[",     "]",      ".x",
      ".zy",   "sum(", "max(",   "list(", "vec(", "if(", "dot(",  "cross(", "norm(",
      "mean(", "log(", "pick('", "')",    "\"",   "x",   "v",     "feet"};
  std::string text;
  for (const unsigned char byte : bytes) text += kPieces[byte % std::size(kPieces)];
  return text;
}

// Compiles and runs a text. Returns whether it compiles, or nothing if its mistake is not within
// it.
inline std::optional<bool> TryExpression(std::string_view text) {
  static const Lanes3 kRows{Lanes::All(0.5), Lanes::All(3), Lanes::All(-4)};
  ExpressionCompiler compiler;
  compiler.Bind("x", kRows[0]);
  compiler.Bind("v", kRows);
  compiler.Bind("feet", compiler.Rows(std::span(kRows).last(2)));
  compiler.Bind("none", ExpressionValue());
  compiler.DefineLookup("pick", [](ExpressionCompiler* in, const std::string& /*name*/) {
    return in->Compile("list(v, v, v)");
  });
  const auto value = compiler.Compile(text);
  if (!value.ok())
    return compiler.mistake().offset <= text.size() ? std::optional(false) : std::nullopt;
  std::vector<Lanes> out(value->nodes.size());
  compiler.Output(*value, out);
  compiler.TakeProgram().Run();
  return true;
}

}  // namespace stride

#endif  // STRIDE_TESTS_FUZZ_EXPRESSIONS_H_
