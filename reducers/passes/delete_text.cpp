// Deletes runs of lines or of tokens, for a program that has no usable syntax tree.
#include <algorithm>
#include <bit>

#include "engine/syntax/lexer.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// Where the pieces start, and then where the last one ends.
using Cuts = std::vector<std::size_t>;

Cuts cut_into_lines(std::string_view source) {
  Cuts cuts = {0};
  for (std::size_t index = 0; index < source.size(); ++index) {
    if (source[index] == '\n' || index + 1 == source.size()) cuts.push_back(index + 1);
  }
  return cuts;
}

// Each piece takes the space after it along. Comments, strings and HTML come apart at spaces.
Cuts cut_into_tokens(std::string_view source) {
  Cuts cuts = {0};
  for (const syntax::Token& token : syntax::lex(source).tokens) {
    cuts.push_back(token.text.data() - source.data());
  }
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
  for (std::size_t index = 1; index < source.size(); ++index) {
    if (is_space(source[index - 1]) && !is_space(source[index])) cuts.push_back(index);
  }
  std::sort(cuts.begin(), cuts.end());
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  return cuts;
}

// Deletes `length` pieces at a time, starting every `stride` pieces from the end.
bool delete_spans(Search& search, Cuts (*cut)(std::string_view), std::size_t length,
                  std::size_t stride) {
  bool improved = false;
  for (std::optional<std::size_t> next = 0; next;) {
    const Cuts cuts = cut(search.best().subject.script);
    const std::size_t pieces = cuts.size() - 1;
    next = search.choose(*next, (pieces + stride - 1) / stride, [&](std::size_t run) {
      const std::size_t end = pieces - run * stride;
      const std::size_t start = end - std::min(end, length);
      Reproducer candidate = search.best();
      candidate.subject = candidate.subject.with_script(
          std::string(candidate.subject.script).erase(cuts[start], cuts[end] - cuts[start]));
      return candidate;
    });
    improved = improved || next;
  }
  return improved;
}

// Short runs are tried at every offset, which gets pairs of brackets and whole assignments.
bool delete_pieces(Search& search, Cuts (*cut)(std::string_view)) {
  constexpr std::size_t kShortRun = 4;
  bool improved = false;
  for (std::size_t length = std::bit_floor(cut(search.best().subject.script).size());
       length >= kShortRun; length /= 2) {
    improved |= delete_spans(search, cut, length, length);
  }
  for (std::size_t length = kShortRun; length > 0; --length)
    improved |= delete_spans(search, cut, length, 1);
  return improved;
}

}  // namespace

bool delete_lines(Search& search) {
  return delete_pieces(search, cut_into_lines);
}

bool delete_tokens(Search& search) {
  return delete_pieces(search, cut_into_tokens);
}

}  // namespace offtrace::reducers
