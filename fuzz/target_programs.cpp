#include "fuzz/target_programs.h"

#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"

namespace offtrace::fuzz {

Profile profile_for(const harness::TargetInfo& target) {
  return target.has_whole_language ? Profile::for_php(target.version_id / 100)
                                   : Profile::for_engine();
}

triage::OrdinaryProgram ordinary_programs_for(const harness::TargetInfo& target) {
  return [profile = Profile::for_survey(profile_for(target).php_version)](std::uint64_t seed) {
    return harness::Subject{syntax::print(generate(seed, profile).tree)};
  };
}

}  // namespace offtrace::fuzz
