// Names for the parts of a program, coarse enough that two programs with one bug share them.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "triage/experiments/syntax_tools.h"

namespace offtrace::triage {

// Such as "bitwise" or "comparison": operators that a compiler treats alike.
std::string_view family_of(Operator op);

// Such as "float", "catch" or "bitwise". Empty for what nearly every program has.
std::string construct_of(const Site& site);

// What the value at `site` is used for, such as "assignment" or "comparison".
std::string use_of(const Site& site);

// Whether the site belongs to the header of a counted loop, which is there to make code hot.
bool is_scaffolding(const Site& site);

// How much it says about a bug that it needs this construct. 0 for a pair.
double weight_of(std::string_view construct);

// Each construct, and each pair of one that uses another. Empty if the source does not parse.
std::set<std::string> constructs_in(std::string_view source);

}  // namespace offtrace::triage
