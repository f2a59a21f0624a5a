// Which faults are on. Most code only passes this along, and needs nothing of the catalogue.
#pragma once

#include <cstdint>

namespace offtrace::runtime {

enum class Fault : std::uint8_t;  // faults.h

class FaultSet {
 public:
  void add(Fault fault) { bits_ |= bit(fault); }
  bool has(Fault fault) const { return (bits_ & bit(fault)) != 0; }
  bool empty() const { return bits_ == 0; }

 private:
  static std::uint64_t bit(Fault fault) { return std::uint64_t{1} << static_cast<unsigned>(fault); }
  std::uint64_t bits_ = 0;
};

}  // namespace offtrace::runtime
