#include "harness/php/feedback.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include "support/hash.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

using support::contains;

// Removes and returns the text up to the next space.
std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  return word;
}

bool is_opcode_name(std::string_view word) {
  return word.size() >= 2 && std::ranges::all_of(word, [](char letter) {
           return (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
                  letter == '_';
         });
}

// "CV3($n)" is CV, "T11" is T, "int(5)" is int and "(BW_XOR)" stays. Anything else may be a piece
// of a string literal, and counts for nothing.
std::string_view operand_kind(std::string_view word) {
  if (word.starts_with('(') && word.ends_with(')')) return word;
  const std::string_view head = word.substr(0, word.find_first_of("0123456789("));
  for (const std::string_view kind :
       {"CV", "T", "V", "int", "float", "string", "array", "bool", "null", "THIS", "NEXT"}) {
    if (head == kind) return kind;
  }
  return {};
}

// "op1(object of class Base) op2(int)" without the class's name.
std::uint64_t hash_types(std::string_view types, std::uint64_t hash) {
  constexpr std::string_view kClass = " of class ";
  for (std::size_t at = types.find(kClass); at != std::string_view::npos; at = types.find(kClass)) {
    hash = support::stable_hash(types.substr(0, at), hash);
    types.remove_prefix(std::min(types.find(')', at), types.size()));
  }
  return support::stable_hash(types, hash);
}

// The text in a line's first brackets, without the numbers of traces.
std::string_view reason_in(std::string_view line) {
  line.remove_prefix(std::min(line.find('('), line.size()));
  return line.substr(0, line.find_first_of("0123456789)"));
}

class Trace {
 public:
  explicit Trace(std::string_view start_line = {})
      : start_(support::stable_hash(reason_in(start_line))) {}

  // Such as "0035 T4 = ASSIGN_OP (BW_XOR) CV3($n) T11 ; op1(int) op2(int)".
  void add_instruction(std::string_view line) {
    const std::size_t comment = line.rfind(" ; ");
    const std::string_view types = comment == std::string_view::npos ? "" : line.substr(comment);
    std::string_view rest = line.substr(0, comment);
    take_word(rest);
    std::string_view opcode = take_word(rest);
    std::string_view result;
    if (rest.starts_with(" = ")) {
      result = operand_kind(opcode);
      take_word(rest);
      opcode = take_word(rest);
    }
    // A semicolon marks an instruction that is fused with the one before.
    if (opcode.starts_with(';')) opcode.remove_prefix(1);
    // A call without a frame names its function: FRAMELESS_ICALL_2(min).
    const std::uint64_t plain = support::stable_hash(opcode);
    opcode = opcode.substr(0, opcode.find('('));
    if (!is_opcode_name(opcode)) return;

    std::uint64_t shape = support::stable_hash(result, plain);
    while (!rest.empty()) {
      if (const std::string_view kind = operand_kind(take_word(rest)); !kind.empty())
        shape = support::stable_hash(kind, shape);
    }
    add(hash_types(types, shape));
    add(support::derive_seed(length_++ == 0 ? start_ : previous_, plain));
    previous_ = plain;
    seen_.opcodes.insert(opcode);
  }

  void stop(std::string_view line) {
    add(support::stable_hash(reason_in(line), start_ + std::bit_width(length_)));
  }

  void commit(Observed& observed) {
    observed.features.insert(observed.features.end(), seen_.features.begin(), seen_.features.end());
    observed.opcodes.merge(seen_.opcodes);
  }

 private:
  void add(std::uint64_t hash) { seen_.features.push_back(static_cast<std::uint32_t>(hash)); }

  std::uint64_t start_;
  std::uint64_t previous_ = 0;
  std::size_t length_ = 0;
  Observed seen_;
};

}  // namespace

void observe_trace_log(std::string_view log, Observed& observed) {
  Trace trace;
  for (const std::string_view line : support::split_lines(log)) {
    if (line.starts_with("---- TRACE ")) {
      if (contains(line, " start (")) {
        trace = Trace(line);
      } else if (contains(line, " stop (")) {
        trace.stop(line);
      } else if (line.ends_with(" compiled")) {
        trace.commit(observed);
      }
    } else if (line.size() > 5 && std::isdigit(static_cast<unsigned char>(line[0])) != 0) {
      trace.add_instruction(line);
    }
  }
}

}  // namespace offtrace::harness::php
