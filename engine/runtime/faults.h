// The catalogue of deliberate mistakes that the engine can be told to make.
//
// Each fault is one branch, at the place in the compiler where the mistake would be made. Nothing
// above the engine may ask which faults are on: they are the ground truth it is measured against.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/runtime/fault_set.h"

namespace offtrace::runtime {

// Enumerator, name, whether only a checker can see it, and description.
// clang-format off
#define OFFTRACE_FAULTS(X)                                                                         \
  /* Register allocation and spill slots */                                                        \
  X(EvictedInvariant, "evicted-invariant", false,                                                  \
    "A value from before a loop loses its register to a helper's result, but the start of the "    \
    "next iteration still looks for it there.")                                                    \
  X(SnapshotOnlyInvariant, "snapshot-only-invariant", false,                                       \
    "A value from before a loop that only the loop's snapshots need is not kept for the next "     \
    "iteration.")                                                                                  \
  X(SpillSlotReuse, "spill-slot-reuse", false,                                                     \
    "A float's spill slot counts as taken only from where it loses its register, although it is "  \
    "stored where it is defined.")                                                                 \
  X(SwapThroughScratch, "swap-through-scratch", false,                                             \
    "A parallel move breaks a cycle through the scratch register that moves between spill slots "  \
    "also use.")                                                                                   \
  X(ArgumentOrder, "argument-order", false,                                                        \
    "To compare two strings, the first is loaded before the second is read, which may be in "      \
    "that register.")                                                                              \
  X(ResultOverOperand, "result-over-operand", false,                                               \
    "A float division is computed in its result's register even when the divisor is there.")       \
  /* Snapshots and exits */                                                                        \
  X(EarlyLastUse, "early-last-use", false,                                                         \
    "Liveness looks only at a loop-carried variable's next use. If that use overwrites it, the "   \
    "value is dropped from later snapshots, although another path still reads it (php-src "        \
    "GH-22115).")                                                                                  \
  X(OverflowInPlace, "overflow-in-place", false,                                                   \
    "A subtraction overwrites an operand that it is the last to use, although its overflow exit "  \
    "needs that operand.")                                                                         \
  X(DeepFrameSnapshot, "deep-frame-snapshot", false,                                               \
    "A snapshot has the computed temporaries of the running frame and its caller, but not of "     \
    "inlined frames further out.")                                                                 \
  X(UnsetNotRestored, "unset-not-restored", false,                                                 \
    "A snapshot in an inlined call leaves out the caller's variables that are unset, so the "      \
    "exit finds whatever the slot held before.")                                                   \
  X(InheritedSpill, "inherited-spill", false,                                                      \
    "A side trace takes spill slot N and float register N of its parent for the same place.")      \
  /* Folding and peepholes */                                                                      \
  X(AbsorptionFold, "absorption-fold", false,                                                      \
    "`(x | y) | x` folds to `x` instead of `x | y`, where `x` is carried round a loop.")           \
  X(OddRemainder, "odd-remainder", false,                                                          \
    "`x % 2 == 1`, and likewise for larger powers of two, tests only the low bits of `x`, "        \
    "although the remainder of a negative number is negative.")                                    \
  X(SignedZero, "signed-zero", false,                                                              \
    "`x + 0.0` folds to `x`, which is wrong for -0.0.")                                            \
  X(SelfComparison, "self-comparison", false,                                                      \
    "A float is assumed to equal itself, which NAN does not.")                                     \
  X(ReciprocalDivision, "reciprocal-division", false,                                              \
    "Division by a negative float constant becomes multiplication by its reciprocal, which "       \
    "rounds differently.")                                                                         \
  X(CapturedReference, "captured-reference", false,                                                \
    "The bytecode optimizer propagates constants through a variable that a closure has captured "  \
    "by reference.")                                                                               \
  /* Loads and stores */                                                                           \
  X(LostStore, "lost-store", false,                                                                \
    "A store is removed because a later one overwrites it, although a branch in between can "      \
    "leave the trace.")                                                                            \
  X(AliasedObjects, "aliased-objects", false,                                                      \
    "A property load is reused across a store to another object, which may be the same one.")      \
  X(AliasedReferences, "aliased-references", false,                                                \
    "A float that was loaded through a reference is reused across a store through another, "       \
    "which may be the same one.")                                                                  \
  X(StaleCount, "stale-count", false,                                                              \
    "An array's size is reused across code that adds an element.")                                 \
  X(MovedKey, "moved-key", false,                                                                  \
    "A literal key is looked for where it was when the trace was recorded, and any name there "    \
    "passes for it.")                                                                              \
  /* Call and property specialization */                                                           \
  X(ShadowedProperty, "shadowed-property", false,                                                  \
    "A property is looked up from the object's class, so a child's property hides the private "    \
    "one that the running method means.")                                                          \
  X(ClosureCallee, "closure-callee", false,                                                        \
    "A side trace that inherits a closure with parameters calls it without checking which one "    \
    "it is.")                                                                                      \
  X(LateStaticConstant, "late-static-constant", false,                                             \
    "`static::NAME` becomes the constant that was recorded, with no guard on the called class.")   \
  X(UncoercedProperty, "uncoerced-property", false,                                                \
    "An int is stored in a float property without being converted.")                               \
  X(AssumedResult, "assumed-result", false,                                                        \
    "A builtin that gave an int when it was recorded is taken to give one always, although it "    \
    "may give false.")                                                                             \
  X(InstanceOfClass, "instanceof-class", false,                                                    \
    "`instanceof` becomes the answer that was recorded, with no guard on the object's class.")     \
  /* Missing guards */                                                                             \
  X(SharedArrayUpdate, "shared-array-update", false,                                               \
    "A compound assignment to an element does not check that an array behind a reference is "      \
    "still unshared.")                                                                             \
  X(SharedStringWrite, "shared-string-write", false,                                               \
    "An assignment to one byte of a string does not check that the string is still unshared.")     \
  X(UnpackedForeach, "unpacked-foreach", false,                                                    \
    "`foreach` does not check that its array is still packed.")                                    \
  X(NegativeShift, "negative-shift", false,                                                        \
    "The count by which a constant is shifted is checked against 64 as a signed number, so a "     \
    "negative one does not throw.")                                                                \
  /* Exceptions and unwinding */                                                                   \
  X(DroppedFinallyTemp, "dropped-finally-temp", true,                                              \
    "The bytecode optimizer removes the definition of a pending return value, which unwinding "    \
    "out of `finally` still reads (php-src PR 23508).")                                            \
  X(CatchLosesLocal, "catch-loses-local", false,                                                   \
    "Liveness assumes that only calls and `throw` reach a `catch`, so a variable that only the "   \
    "handler reads is lost when an operator throws.")                                              \
  X(FinallyReturnAddress, "finally-return-address", false,                                         \
    "A trace leaves a `finally` block the way that was recorded, whichever way it was entered.")   \
  /* Lowering, ranges and flags */                                                                 \
  X(StaleFlags, "stale-flags", false,                                                              \
    "A test of `x op y` for being 0 branches on the CPU flags that the operation left, although "  \
    "the operation was shared or hoisted and other code has run since (php-src GH-24482).")        \
  X(CastRange, "cast-range", false,                                                                \
    "A float that is cast to int is assumed to fit, as it did when it was recorded.")              \
  X(RemainderMask, "remainder-mask", false,                                                        \
    "`x % 8`, and likewise for larger powers of two, becomes `x & 7` without a proof that `x` "    \
    "is not negative.")                                                                            \
  X(WideConstant, "wide-constant", false,                                                          \
    "`|` takes a constant from 2^31 to 2^32 - 1 for one of 32 bits, and extends its sign.")        \
  X(ZeroBeforeSelect, "zero-before-select", false,                                                 \
    "Between a comparison and its conditional move, 0 is made by an instruction that changes "     \
    "the flags.")                                                                                  \
  X(UnorderedEqual, "unordered-equal", false,                                                      \
    "A branch on the equality of two floats overlooks an unordered result, so NAN equals any.")    \
  X(LeakedArgument, "leaked-argument", true,                                                       \
    "An inlined builtin does not release a string that was passed to it.")
// clang-format on

#define ROW(enumerator, ...) enumerator,
enum class Fault : std::uint8_t { OFFTRACE_FAULTS(ROW) };
#undef ROW

struct FaultInfo {
  Fault fault;
  std::string_view name;
  bool needs_checker;
  std::string_view description;
};

#define ROW(enumerator, ...) FaultInfo{Fault::enumerator, __VA_ARGS__},
inline constexpr std::array kFaults = {OFFTRACE_FAULTS(ROW)};
#undef ROW
static_assert(kFaults.size() <= 64, "a FaultSet has 64 bits");

constexpr std::optional<Fault> find_fault(std::string_view name) {
  for (const FaultInfo& info : kFaults) {
    if (info.name == name) return info.fault;
  }
  return std::nullopt;
}

}  // namespace offtrace::runtime
