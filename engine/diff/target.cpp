#include "engine/diff/target.h"

#include "engine/diff/builtin/builtin_target.h"
#include "engine/diff/php/php_target.h"

namespace offtrace::diff {

std::unique_ptr<Target> open_target(const TargetOptions& options) {
  return options.php.empty() ? open_builtin_target(options) : open_php_target(options);
}

}  // namespace offtrace::diff
