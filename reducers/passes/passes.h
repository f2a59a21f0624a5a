// The reduction passes. Each has a file of its own, and returns whether it changed anything.
//
// A pass only proposes edits. None has to keep the program's meaning, or even leave it valid:
// the search decides what stays.
#pragma once

#include <array>
#include <string_view>

#include "reducers/search.h"

namespace offtrace::reducers {

// These make the program smaller, and run until none of them can.
bool merge_files(Search& search);
bool load_directly(Search& search);
bool flatten_namespaces(Search& search);
bool delete_unused(Search& search);
bool delete_statements(Search& search);
bool hoist_bodies(Search& search);
bool delete_items(Search& search);
bool hoist_expressions(Search& search);
bool simplify_repeats(Search& search);
bool fuse_loops(Search& search);
bool substitute_values(Search& search);
bool inline_variables(Search& search);
bool merge_variables(Search& search);
bool flatten_arrays(Search& search);
bool name_directly(Search& search);
bool drop_parameters(Search& search);
bool inline_functions(Search& search);
bool flatten_classes(Search& search);
bool strip_declarations(Search& search);
bool shrink_literals(Search& search);

// These make it better to read or to run, perhaps at the cost of a few tokens.
bool inline_inputs(Search& search);
bool drop_settings(Search& search);
bool drop_private_settings(Search& search);
bool avoid_processes(Search& search);
bool drop_servers(Search& search);
bool print_what_is_sent(Search& search);
bool resize_buffer(Search& search);
bool hurry(Search& search);
bool warm_up(Search& search);
bool expose_value(Search& search);
bool rename_everything(Search& search);
bool anonymize(Search& search);

// These need no syntax tree.
bool delete_lines(Search& search);
bool delete_tokens(Search& search);

struct Pass {
  std::string_view name;
  bool (*run)(Search&);
};

// Those that remove the most for a test come first.
inline constexpr std::array kStatementPasses = {
    Pass{"loaders", load_directly},
    Pass{"files", merge_files},
    Pass{"unused declarations", delete_unused},
    Pass{"statements", delete_statements},
    Pass{"bodies", hoist_bodies},
};

inline constexpr std::array kDetailPasses = {
    Pass{"inputs", inline_inputs},
    Pass{"list items", delete_items},
    Pass{"subexpressions", hoist_expressions},
    Pass{"repeats", simplify_repeats},
    Pass{"values", substitute_values},
    Pass{"variables", inline_variables},
    Pass{"arrays", flatten_arrays},
    Pass{"indirect names", name_directly},
    Pass{"parameters", drop_parameters},
    Pass{"classes", flatten_classes},
    Pass{"functions", inline_functions},
    Pass{"declarations", strip_declarations},
    Pass{"shared variables", merge_variables},
    Pass{"loops", fuse_loops},
    Pass{"literals", shrink_literals},
};

}  // namespace offtrace::reducers
