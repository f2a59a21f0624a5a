#include "fuzz/target_programs.h"

#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"

namespace offtrace::fuzz {

Profile profile_for(const harness::TargetInfo& target) {
  return target.has_whole_language ? Profile::for_php(target.version_id / 100)
                                   : Profile::for_engine();
}

triage::PipelineOptions with_ordinary_programs(const harness::TargetInfo& target,
                                               triage::PipelineOptions options) {
  options.ordinary_program =
      [profile = Profile::for_branch_profile(profile_for(target).php_version)](std::uint64_t seed) {
        return harness::Subject{syntax::print(generate(seed, profile).tree)};
      };
  return options;
}

}  // namespace offtrace::fuzz
