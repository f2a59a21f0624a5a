// Wraps expressions in a function that reports their values, and reads the reports back.
#include "reducers/passes/probe.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "engine/syntax/parser.h"
#include "reducers/packing.h"

namespace offtrace::reducers {
namespace {

constexpr std::string_view kOpening = "\n@probe ";
constexpr std::string_view kClosing = " @end\n";

// It keeps to what the built-in engine runs. The depth guards against recursive arrays.
constexpr std::string_view kProbe = R"php(<?php
function offtrace_probe($site, $value, $longest) {
    static $last = [], $reports = [];
    $count = $reports[$site] ?? 0;
    if ($count < 3) {
        if (!offtrace_is_short($value, $longest > 40 ? 16 : 2, $longest)) {
            $reports[$site] = 3;
        } elseif ($count === 0 || $last[$site] !== $value) {
            $reports[$site] = $count + 1;
            $last[$site] = $value;
            echo "\n@probe ", $site, ' ', \var_export($value, true), " @end\n";
        }
    }
    return $value;
}
function offtrace_is_short($value, $depth, $longest) {
    if (\is_array($value)) {
        if ($depth === 0 || \count($value) * 5 > $longest * 2) {
            return false;
        }
        foreach ($value as $element) {
            if (!offtrace_is_short($element, $depth - 1, $longest)) {
                return false;
            }
        }
        return true;
    }
    if (\is_string($value)) {
        return \strlen($value) <= $longest;
    }
    return $value === null || \is_bool($value) || \is_int($value) || \is_float($value);
})php";

void instrument(const Outline& outline, const std::vector<const Site*>& sites, std::size_t longest,
                Rewrite& rewrite) {
  // The functions go last, which puts them in the last namespace.
  const Node* last = nullptr;
  std::string name = "\\offtrace_probe";
  for (const Node& statement : outline.root().node.children) {
    if (!statement.is(Kind::HaltCompiler)) last = &statement;
    if (!statement.is(Kind::Namespace)) continue;
    name = (statement.text.empty() ? "" : "\\" + statement.text) + "\\offtrace_probe";
  }
  if (last == nullptr) return;
  if (name.rfind('\\') == 0 && !last->is(Kind::Namespace) && packed_file(*last) == nullptr)
    name.erase(0, 1);

  for (std::size_t index = sites.size(); index-- > 0;) {
    const Node& node = sites[index]->node;
    rewrite.replace(
        node, build::call(name, build::nodes(build::integer(static_cast<std::int64_t>(index)),
                                             rewrite.apply(node),
                                             build::integer(static_cast<std::int64_t>(longest)))));
  }
  Nodes ending = build::nodes(rewrite.apply(*last));
  const bool is_braced = last->is(Kind::Namespace) && (*last)[0].present();
  Nodes& destination = is_braced ? ending[0][0].children : ending;
  for (Node& function : syntax::parse(kProbe).children) destination.push_back(std::move(function));
  rewrite.splice(*last, std::move(ending));
}

// var_export() writes the keys of a list, NULL in capitals, and PHP_INT_MIN as a subtraction.
void tidy(Node& value) {
  if (value.is(Kind::Constant) && value.text == "NULL") value.text = "null";
  if (value.op == Operator::Subtract) value = build::constant("PHP_INT_MIN");
  bool is_list = value.is(Kind::Array);
  for (std::size_t index = 0; index < value.children.size(); ++index) {
    Node& element = value[index];
    tidy(element);
    is_list = is_list && element.is(Kind::Pair) && element[0].is(Kind::Integer) &&
              element[0].text == std::to_string(index);
    if (is_list) element = Node(std::move(element[1]));
  }
}

std::optional<Node> read_value(std::string_view exported) {
  try {
    Node file = syntax::parse("<?php return " + std::string(exported) + ";");
    if (file.children.size() != 1) return std::nullopt;
    tidy(file[0][0]);
    return std::move(file[0][0]);
  } catch (const syntax::SyntaxError&) {
    return std::nullopt;  // the program's own output got in the way
  }
}

}  // namespace

std::vector<Nodes> probe_values(Search& search, const std::vector<const Site*>& sites,
                                std::size_t longest) {
  std::vector<Nodes> values(sites.size());
  if (sites.empty()) return values;
  const std::string output = search
                                 .reference_output([&](Rewrite& rewrite) {
                                   instrument(search.outline(), sites, longest, rewrite);
                                 })
                                 .value_or("");
  for (std::size_t start = output.find(kOpening); start != std::string::npos;
       start = output.find(kOpening, start + 1)) {
    std::string_view report = std::string_view(output).substr(start + kOpening.size());
    report = report.substr(0, report.find(kClosing));
    std::size_t index = sites.size();
    report.remove_prefix(std::from_chars(report.data(), report.data() + report.size(), index).ptr -
                         report.data());
    const std::optional<Node> value = index < sites.size() ? read_value(report) : std::nullopt;
    if (value &&
        std::find(values[index].begin(), values[index].end(), *value) == values[index].end()) {
      values[index].push_back(*value);
    }
  }
  return values;
}

}  // namespace offtrace::reducers
