// The sorts of target, and how reports speak of each. Findings of two families never mix.
#pragma once

#include <string>
#include <string_view>

namespace offtrace::harness {

struct Family {
  std::string name;  // as stored files have it
  std::string_view reference = "the interpreter";
  std::string_view version_heading = "Version";
  std::string_view disclaimer = "This says nothing about PHP.";
  // Where a crash has to be reported in private, the address of the rules for that.
  std::string_view security_policy;

  static Family php() {
    return {"php", "PHP without opcache", "PHP Version", "",
            "https://github.com/php/php-src/security/policy"};
  }

  static Family built_in() {
    return {.name = "built-in",
            .disclaimer = "Found on offtrace's built-in engine. This says nothing about PHP."};
  }

  static Family named(const std::string& name) {
    return name == php().name ? php() : name == built_in().name ? built_in() : Family{name};
  }

  bool keeps_crashes_private() const { return !security_policy.empty(); }

  friend bool operator==(const Family& left, const Family& right) {
    return left.name == right.name;
  }
};

}  // namespace offtrace::harness
