// Finds the signatures that may be like a given one, without comparing it with each.
//
// Every sort of likeness is a cosine, and so a sum over the evidence that two signatures share.
// The index lists the holders of each piece of evidence, and adds up those sums for all at once.
// It may name too many, and never too few: likeness() still decides.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "triage/grouping/signature.h"

namespace offtrace::triage {

// Signatures go by their numbers, in the order in which they were added.
class SignatureIndex {
 public:
  std::size_t size() const { return size_; }
  void add(const Signature& signature);
  // In order. The likeness of any other to this one is less than 1.
  std::vector<std::size_t> candidates_for(const Signature& signature) const;

 private:
  struct Holder {
    std::size_t number;
    double weight;
  };

  std::size_t size_ = 0;
  std::unordered_map<std::string, std::vector<Holder>> holders_;
};

}  // namespace offtrace::triage
