#include "fuzz/mutators/scatter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "engine/syntax/top_level.h"
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"
#include "fuzz/tuning.h"

namespace offtrace::fuzz {
namespace {

using syntax::is_heading;

enum class Route : std::uint8_t { Stay, Require, Autoload, Eval, Uncached, Invalidated, Deployed };

// The engine looks for an interrupt after a call of a builtin, and at each jump and each entry. The
// handler signals again, so that the next few of those are met too. How many there are differs by
// mode, so nothing of this is printed.
constexpr std::string_view kInterrupts = R"(
function interrupt() {{
    static $calls = 0;
    if (++$calls % {} == 0 && $calls < 400 && function_exists('posix_kill') && function_exists('pcntl_signal')) {{
        $left = {};
        pcntl_async_signals(true);
        pcntl_signal(SIGUSR1, function () use (&$left) {{ $left-- > 0 && posix_kill(getmypid(), SIGUSR1); }});
        posix_kill(getmypid(), SIGUSR1);
    }}
}})";

// A process keeps its title from one request to the next. A file would too, but the next run of a
// reproducer would then start with it.
constexpr std::string_view kCountRequests = R"(
$is_later = function_exists('cli_get_process_title') && cli_get_process_title() === 'later';
function_exists('cli_set_process_title') && cli_set_process_title('later');)";

// The second request finds another text in the file.
constexpr std::string_view kDeploy = R"(
copy($is_later ? {2} : {1}, {0});
function_exists('opcache_invalidate') && opcache_invalidate({0}, true);
require {0};
unlink({0});)";

class Scatter {
 public:
  Scatter(const Node& program, const Profile& profile, support::Random& random)
      : profile_(profile),
        random_(random),
        heading_(program.children.begin(), std::ranges::find_if_not(program.children, is_heading)) {
    if (random_.percent(tuning::kChanceOfSecondRequest)) subject_.requests = 2;
    preloads_ = random_.percent(tuning::kChanceOfPreloading);
  }

  harness::Subject spread(Node program) && {
    if (random_.percent(tuning::kChanceOfInterrupts)) add_interrupts(program);
    if (subject_.requests > 1) add_code(std::string(kCountRequests));
    if (subject_.requests > 1 && random_.percent(30)) add_loss_of_cache();
    for (Node& each : program.children) {
      if (is_heading(each)) continue;
      const Node& inner = each.is(Kind::Attributed) ? each[1] : each;
      const bool declares = inner.is(Kind::Function) || inner.is(Kind::ClassLike);
      declares ? send(each, inner) : main_.push_back(std::move(each));
    }
    // Opcache would give the warnings of compiling in the first request alone.
    if (subject_.requests > 1) subject_.ini["opcache.record_warnings"] = "1";
    if (preloads_) {
      subject_.files["preload.inc"] = "<?php\n" + preloaded_;
      subject_.ini.insert({{"opcache.preload", "preload.inc"}, {"opcache.preload_user", "root"}});
      subject_.runs_without_preloading = true;
    } else if (subject_.requests > 1 && random_.percent(10)) {
      subject_.ini["opcache.jit"] = "1225";  // it compiles what the first request made hot
    }
    subject_.script = as_file(std::move(main_));
    return std::move(subject_);
  }

 private:
  std::string as_file(Nodes code) const {
    code.insert(code.begin(), heading_.begin(), heading_.end());
    return syntax::print(node(Kind::File, std::move(code)));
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

  void add_interrupts(Node& program) {
    const std::optional<StatementSite> gap = pick_gap(program, random_);
    if (!gap) return;
    gap->block->children.insert(gap->position(), statement(call("interrupt")));
    const int period = random_.between(20, 140);
    add_code(fmt::format(kInterrupts, period, random_.between(1, 12)));
  }

  // What is compiled by then is lost to the next request: all of it, or only the callers.
  void add_loss_of_cache() {
    add_code(
        fmt::format("register_shutdown_function(fn () => function_exists('opcache_reset') && {});",
                    random_.one_of({"opcache_reset()", "opcache_invalidate(__FILE__, true)"})));
  }

  // It has the same name, and other code, other variables and its members in other slots.
  Node next_version(const Node& declaration) {
    Node file = node(Kind::File, nodes(declaration));
    for (const auto change : {change_constant, insert_statement, remove_statement}) {
      if (random_.percent(60)) change({file, file, random_, profile_});
    }
    Node& inner = file[0].is(Kind::Attributed) ? file[0][1] : file[0];
    if (inner.is(Kind::ClassLike) && inner.flags == 0) random_.shuffle(inner[2].children);
    return std::move(file[0]);
  }

  Route draw_route(const Node& declaration) {
    using enum Route;
    if (preloads_) return Require;
    if (subject_.requests > 1 && random_.percent(35)) return Deployed;
    const Route route =
        random_.one_of({Stay, Stay, Require, Require, Autoload, Eval, Uncached, Invalidated});
    return route == Autoload && !declaration.is(Kind::ClassLike) ? Require : route;
  }

  void send(const Node& declaration, const Node& inner) {
    const Route route = draw_route(inner);
    if (route == Route::Stay) return main_.push_back(declaration);
    if (route == Route::Eval) {
      const std::string code = as_file({declaration}).substr(std::string_view("<?php").size());
      return add_code(fmt::format("eval({});", syntax::print(string(code))));
    }
    const std::string path = add_file(declaration);
    if (route == Route::Autoload) {
      return add_code(fmt::format(
          "spl_autoload_register(function ($class) {{ if ($class === {}::class) require {}; }});",
          inner.text, path));
    }
    if (route == Route::Deployed) {
      const std::string later = add_file(next_version(declaration));
      return add_code(
          fmt::format(kDeploy, fmt::format("'live{}.inc'", subject_.files.size()), path, later));
    }
    if (route == Route::Uncached) add_code("ini_set('opcache.enable', '0');");
    add_code(fmt::format("require_once {};", path));
    if (route == Route::Invalidated)
      add_code(fmt::format("function_exists('opcache_invalidate') && opcache_invalidate({}, true);",
                           path));
    if (preloads_ && random_.percent(70))
      preloaded_ += fmt::format("opcache_compile_file({});\n", path);
  }

  const Profile& profile_;
  support::Random& random_;
  const Nodes heading_;
  harness::Subject subject_;
  Nodes main_;
  bool preloads_ = false;
  std::string preloaded_;
};

}  // namespace

harness::Subject scatter(Node program, const Profile& profile, support::Random& random) {
  Scatter scattering(program, profile, random);
  return std::move(scattering).spread(std::move(program));
}

}  // namespace offtrace::fuzz
