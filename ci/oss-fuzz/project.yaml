# To apply to OSS-Fuzz, add homepage, main_repo and primary_contact.
language: c++
base_os_version: ubuntu-24-04
# The program targets need libFuzzer's custom mutator and extra counters.
fuzzing_engines:
  - libfuzzer
# MSan does not see the stores of generated code.
sanitizers:
  - address
  - undefined
architectures:
  - x86_64
