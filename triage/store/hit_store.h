// The hits of a campaign or a triage, one .phpt file each.
//
// A hit is written when it is first seen, and is never deleted. Its folder says what has become of
// it. It only moves down the list of places, and is whole in the next before it leaves the last, so
// neither a kill nor a reader that goes down the same list can miss it.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/profile.h"
#include "triage/explain/finding.h"
#include "triage/store/salvage.h"

namespace offtrace::triage {

struct StoredHit {
  std::filesystem::path file;
  harness::Subject subject;
  Origin origin;
  std::string fate;  // of one that is settled: its `detail`; of a lookalike: what it is like
  bool is_lookalike = false;

  // A test that a user or the first release put there has none of these.
  std::optional<harness::Configuration> configuration;
  std::string target;                // as TargetInfo names it
  std::vector<std::string> options;  // its faults and its wrapper
  std::string build_id;

  // Throws support::Error.
  static StoredHit load(const std::filesystem::path& file);

  // Whether a divergence on `here` can be taken for this hit. Another build of its target will do.
  bool can_be_confirmed_on(const harness::TargetInfo& here) const;
  // Whether its absence there shows that it was none. Only its own build can.
  bool can_be_refuted_on(const harness::TargetInfo& here) const;
  // For the user: "the built-in engine with --fault stale-flags (build 0123456789abcdef)".
  std::string found_on() const;
};

// Any number of threads may use it. Failures throw support::Error.
class HitStore {
 public:
  enum class Place : std::uint8_t {
    Waiting,

    Other,      // met by a triage while it reduced an input
    Refuted,    // the oracle did not confirm it
    Explained,  // the fingerprint of a known cause makes it right, or the baseline has it too
    Reduced,    // it gave a finding, or repeats one or a known bug
  };

  static constexpr std::array<std::string_view, 5> kFolders = {"hits", "others", "refuted",
                                                               "explained", "reduced"};

  struct Kept {
    std::filesystem::path file;
    bool was_waiting = false;
  };

  explicit HitStore(std::filesystem::path campaign) : campaign_(std::move(campaign)) {}

  std::filesystem::path folder(Place place) const;
  std::vector<std::filesystem::path> list(Place place) const;
  std::size_t count_waiting() const { return list(Place::Waiting).size(); }
  // Whether `file` is one of the hits that wait here.
  bool holds(const std::filesystem::path& file) const;

  // If the hit cannot be written, the error says where it is instead.
  Kept keep(const harness::TargetProfile& target, const reducers::Reproducer& hit,
            const Origin& origin) const;
  // For Place::Other. Returns the file.
  std::filesystem::path keep_other(const harness::TargetProfile& target,
                                   const reducers::OtherBug& other) const;

  // Leaves in its place a file that a user put there.
  // `detail` is a finding's id, a known bug's path or a reason, and goes in the test's title.
  void settle(const std::filesystem::path& file, Place fate, std::string_view detail) const;
  // It goes on waiting.
  static void mark_as_lookalike(const std::filesystem::path& file, std::string_view cause);
  // Gives a settled hit another `detail`.
  static void retitle(const std::filesystem::path& file, std::string_view detail);

  // Copies the hits that have not come as far here as they have in `other`.
  void take_from(const HitStore& other, const Salvage& salvage) const;

 private:
  std::optional<Place> furthest_place(const std::filesystem::path& name) const;

  std::filesystem::path campaign_;
};

}  // namespace offtrace::triage
