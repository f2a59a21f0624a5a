#include "triage/store/salvage.h"

#include <fmt/core.h>

#include "support/files.h"
#include "triage/stored_json.h"

namespace offtrace::triage {

namespace fs = std::filesystem;

bool Salvage::read(const fs::path& path, const std::function<void()>& reading) const {
  std::error_code missing;
  if (!fs::exists(fs::symlink_status(path, missing))) return false;
  try {
    reading();
    return true;
  } catch (const NewerFormat&) {
    throw;
  } catch (const support::WriteError&) {
    throw;
  } catch (const support::Error& error) {
    // A campaign that is running may have moved it meanwhile.
    if (!fs::exists(fs::symlink_status(path, missing))) return false;
    note_(held_.empty()
              ? fmt::format("{}; it is left out", error.what())
              : fmt::format("{}; it is set aside as {}", error.what(), set_aside(path).string()));
    return false;
  }
}

fs::path Salvage::set_aside(const fs::path& path) const {
  // The suffix keeps it from being taken for an input.
  const std::string name = held_ / "damaged" / path.lexically_relative(held_);
  for (int number = 1;; ++number) {
    fs::path place = fmt::format("{}.{}", name, number);
    if (std::error_code missing; fs::exists(fs::symlink_status(place, missing))) continue;
    support::move_file(path, place);
    return place;
  }
}

}  // namespace offtrace::triage
