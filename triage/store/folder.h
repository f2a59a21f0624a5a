// The folder that --out names: what `fuzz`, `triage` and `merge` all keep there.
#pragma once

#include "support/held_folder.h"
#include "triage/store/hit_store.h"
#include "triage/store/store.h"

namespace offtrace::triage {

class Folder {
 public:
  enum class Access : std::uint8_t {
    Read,  // which is safe while a campaign runs there
    Hold,  // creates it if need be, and holds it against other commands and against a move
  };

  // Throws support::Error.
  Folder(std::filesystem::path path, const Salvage::Note& note, Access access = Access::Read);

  // Whether a command has written such a folder there.
  static bool is_at(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  const Salvage& salvage() const { return salvage_; }
  const HitStore& hits() const { return hits_; }

  // Its findings, grouped by its own lessons and by those in these files.
  Catalogue read_catalogue(std::span<const std::filesystem::path> lessons = {}) const;

  // What is damaged reads as if it were missing.
  void read_if_sound(const std::filesystem::path& file,
                     const std::function<void(Json&)>& take) const;

 private:
  void hold(const Salvage::Note& note);

  std::filesystem::path path_;
  Salvage salvage_;
  HitStore hits_;
  std::unique_ptr<support::HeldFolder> held_;
};

}  // namespace offtrace::triage
