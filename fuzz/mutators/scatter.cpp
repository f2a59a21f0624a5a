#include "fuzz/mutators/scatter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "engine/syntax/build.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "fuzz/tuning.h"

namespace offtrace::fuzz {
namespace {

using syntax::Kind;
using syntax::Node;
using syntax::build::Nodes;

enum class Route : std::uint8_t { Stay, Require, Autoload, Eval, Uncached, Invalidated, Swapped };

bool is_heading(const Node& node) {
  return node.is(Kind::Declare) || node.is(Kind::Namespace) || node.is(Kind::Use);
}

class Scatter {
 public:
  Scatter(const Node& program, support::Random& random)
      : random_(random),
        heading_(program.children.begin(), std::ranges::find_if_not(program.children, is_heading)) {
    // These two need a process each, which costs the time of dozens of programs.
    if (random_.percent(tuning::kChanceOfSecondRequest)) subject_.requests = 2;
    preloads_ = random_.percent(tuning::kChanceOfPreloading);
  }

  harness::Subject spread(Node program) && {
    for (Node& each : program.children) {
      if (is_heading(each)) continue;
      const Node& inner = each.is(Kind::Attributed) ? each[1] : each;
      const bool declares = inner.is(Kind::Function) || inner.is(Kind::ClassLike);
      declares ? send(each, inner) : main_.push_back(std::move(each));
    }
    if (preloads_) {
      subject_.files["preload.inc"] = "<?php\n" + preloaded_;
      subject_.ini = {{"opcache.preload", "preload.inc"}, {"opcache.preload_user", "root"}};
    } else if (subject_.requests > 1 && random_.percent(30)) {
      subject_.ini["opcache.jit"] = "1225";  // it compiles what the first request made hot
    }
    subject_.script = as_file(std::move(main_));
    return std::move(subject_);
  }

 private:
  std::string as_file(Nodes code) const {
    code.insert(code.begin(), heading_.begin(), heading_.end());
    return syntax::print(syntax::build::node(Kind::File, std::move(code)));
  }

  // Returns an expression for its path, in the form in which the reducer can merge it again.
  std::string add_file(const Node& declaration) {
    const std::string name = fmt::format("part{}.inc", subject_.files.size() + 1);
    subject_.files[name] = as_file({declaration});
    return fmt::format("'{}'", name);
  }

  void add_code(const std::string& code) {
    for (Node& each : syntax::parse("<?php " + code).children) main_.push_back(std::move(each));
  }

  Route draw_route(const Node& declaration) {
    using enum Route;
    if (preloads_) return Require;
    const Route route =
        random_.one_of({Stay, Stay, Require, Require, Autoload, Eval, Uncached, Invalidated});
    if (!declaration.is(Kind::ClassLike)) return route == Autoload ? Require : route;
    return subject_.requests > 1 && declaration.flags == 0 && random_.percent(50) ? Swapped : route;
  }

  void send(const Node& declaration, const Node& inner) {
    const Route route = draw_route(inner);
    if (route == Route::Stay) return main_.push_back(declaration);
    if (route == Route::Eval) {
      const std::string code = as_file({declaration}).substr(std::string_view("<?php").size());
      return add_code(fmt::format("eval({});", syntax::print(syntax::build::string(code))));
    }
    std::string path = add_file(declaration);
    if (route == Route::Autoload) {
      return add_code(fmt::format(
          "spl_autoload_register(function ($class) {{ if ($class === {}::class) require {}; }});",
          inner.text, path));
    }
    if (route == Route::Swapped) {
      // The later request gets a class of the same name, with its members in other slots.
      Node other = declaration;
      random_.shuffle((other.is(Kind::Attributed) ? other[1] : other)[2].children);
      path = fmt::format("@mkdir({} . '.seen') ? {} : {}", path, path, add_file(other));
    }
    if (route == Route::Uncached) add_code("ini_set('opcache.enable', '0');");
    add_code(fmt::format("require_once {};", path));
    if (route == Route::Invalidated)
      add_code(fmt::format("function_exists('opcache_invalidate') && opcache_invalidate({}, true);",
                           path));
    if (preloads_ && random_.percent(70))
      preloaded_ += fmt::format("opcache_compile_file({});\n", path);
  }

  support::Random& random_;
  const Nodes heading_;
  harness::Subject subject_;
  Nodes main_;
  bool preloads_ = false;
  std::string preloaded_;
};

}  // namespace

harness::Subject scatter(Node program, support::Random& random) {
  Scatter scattering(program, random);
  return std::move(scattering).spread(std::move(program));
}

}  // namespace offtrace::fuzz
