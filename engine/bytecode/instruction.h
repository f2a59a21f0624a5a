// The bytecode: three-address instructions over the slots of a frame.
//
// A frame is a header, then the function's variables, then its temporaries. Reading a temporary
// consumes it, so a dead temporary never holds anything counted and can be overwritten blindly.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/runtime/operators.h"

namespace offtrace::bytecode {

using Slot = std::uint32_t;

// A call builds the callee's frame in the caller's topmost temporaries.
enum HeaderSlot : Slot {
  kCalleeSlot,         // the function's address, or the closure
  kContextSlot,        // $this, the called class's address, or null
  kCallSiteSlot,       // the address of the Call instruction; a null address if native code called
  kArgumentCountSlot,  // an int, or an array of the arguments that have no parameter
  kHeaderSlots,
};

class Operand {
 public:
  enum class Kind : std::uint8_t {
    None = 0,
    Constant = 1,   // an index into the program's constants
    Variable = 2,   // may be unset, or a reference
    Temporary = 4,  // consumed by this instruction
    Kept = 8,       // a temporary, or $this, that stays
  };

  Operand() = default;
  Operand(Kind kind, std::uint32_t index) : bits_(index << 4 | static_cast<std::uint32_t>(kind)) {}
  static Operand temporary(Slot slot) { return {Kind::Temporary, slot}; }

  Kind kind() const { return static_cast<Kind>(bits_ & 15); }
  bool is(Kind other) const { return (bits_ & static_cast<std::uint32_t>(other)) != 0; }
  bool present() const { return bits_ != 0; }
  bool is_slot() const { return present() && !is(Kind::Constant); }
  std::uint32_t index() const { return bits_ >> 4; }
  std::uint32_t byte_offset() const { return bits_ & ~15U; }
  Operand kept() const { return is(Kind::Temporary) ? Operand(Kind::Kept, index()) : *this; }

  friend bool operator==(Operand, Operand) = default;

 private:
  std::uint32_t bits_ = 0;
};

// What an instruction does with an operand.
enum class Role : std::uint8_t {
  No,
  Read,   // any operand, for its value
  Place,  // a variable or a kept temporary, read and perhaps changed; an address is followed
  Store,  // a place whose old value does not matter
};

enum class Flow : std::uint8_t {
  Next,
  Branch,  // to `jump`, or on
  Jump,
  Stop,  // does not go on
};

// Name, flow, and the roles of a, b and c. `=` marks the ones with a result, `?` what is optional.
// The order matters: is_operator() and its like, below, test for runs of rows.
// clang-format off
#define OFFTRACE_OPCODES(X)                                                                        \
  /* These come first, in the order of runtime::Operation. */                                      \
  X(Add, Next, Read, Read, No) X(Subtract, Next, Read, Read, No) X(Multiply, Next, Read, Read, No) \
  X(Divide, Next, Read, Read, No) X(Modulo, Next, Read, Read, No) X(Power, Next, Read, Read, No)   \
  X(ShiftLeft, Next, Read, Read, No) X(ShiftRight, Next, Read, Read, No)                           \
  X(BitAnd, Next, Read, Read, No) X(BitOr, Next, Read, Read, No) X(BitXor, Next, Read, Read, No)   \
  X(Concat, Next, Read, Read, No)                                                                  \
  X(Equal, Next, Read, Read, No) X(NotEqual, Next, Read, Read, No)                                 \
  X(Identical, Next, Read, Read, No) X(NotIdentical, Next, Read, Read, No)                         \
  X(Less, Next, Read, Read, No) X(LessOrEqual, Next, Read, Read, No)                               \
  X(Spaceship, Next, Read, Read, No)                                                               \
  X(Not, Next, Read, No, No) X(BitNot, Next, Read, No, No)                                         \
  X(CastBool, Next, Read, No, No) X(CastInt, Next, Read, No, No) X(CastFloat, Next, Read, No, No)  \
  X(CastString, Next, Read, No, No) X(CastArray, Next, Read, No, No)                               \
  X(CastObject, Next, Read, No, No)                                                                \
                                                                                                   \
  X(Nop, Next, No, No, No)                                                                         \
  X(Copy, Next, Read, No, No)               /* = a */                                              \
  X(Peek, Next, Read, No, No)               /* = a, or null without a warning */                   \
  X(Free, Next, Read, No, No)                                                                      \
  X(Assign, Next, Store, Read, No)          /* =? a = b */                                         \
  X(Update, Next, Place, Read, No)          /* =? a operation= b?; the old value if `extra` */     \
  X(Reference, Next, Place, No, No)         /* = &a */                                             \
  X(Bind, Next, Store, Read, No)            /* a joins the reference b */                          \
  X(Unset, Next, Store, No, No)                                                                    \
  X(GlobalVariable, Next, No, No, No)       /* = a reference to the script's slot `extra` */       \
  X(JumpIfStaticReady, Branch, No, No, No)  /* if static variable `extra` has a value */           \
  X(StaticVariable, Next, Read, No, No)     /* = a reference to it, first set to a? */             \
  X(ReadConstant, Next, Read, No, No)       /* = the constant a, or else as PrepareFunction */     \
  X(DefineConstant, Next, Read, Read, No)                                                          \
                                                                                                   \
  X(NewArray, Next, Read, No, No)           /* = a copy of a?, or [] with room for `extra` */      \
  X(FillElement, Next, Place, No, Read)     /* the null at position `extra` of that copy = c */    \
  X(AddElement, Next, Place, Read, Read)    /* a[b?] = c, in a literal; c may be a reference */    \
  X(AddElements, Next, Place, Read, No)     /* ...b, in a literal or (`extra`) a call */           \
  X(ReadElement, Next, Read, Read, No)      /* = a[b], as `fetch` */                               \
  X(ElementPlace, Next, Place, Read, No)    /* = the address of a[b?], for `fetch` and `extra` */  \
  X(AssignElement, Next, Place, Read, Read) /* =? a[b?] = c */                                     \
  X(UpdateElement, Next, Place, Read, Read)                                                        \
  X(UnsetElement, Next, Place, Read, No)                                                           \
  X(ReadProperty, Next, Read, Read, No)     /* and likewise for a->b */                            \
  X(PropertyPlace, Next, Place, Read, No)                                                          \
  X(AssignProperty, Next, Place, Read, Read)                                                       \
  X(UpdateProperty, Next, Place, Read, Read)                                                       \
  X(BindProperty, Next, Place, Read, Read)                                                         \
  X(UnsetProperty, Next, Place, Read, No)                                                          \
  X(ReleasePlace, Next, No, No, No)         /* lets go of what __get gave to be written through */ \
  X(ReadStatic, Next, Read, Read, No)       /* and for a::$b, where a comes from FindClass */      \
  X(StaticPlace, Next, Read, Read, No)                                                             \
  X(AssignStatic, Next, Read, Read, Read)                                                          \
  X(UpdateStatic, Next, Read, Read, Read)                                                          \
  X(BindStatic, Next, Read, Read, Read)                                                            \
  X(UnsetStatic, Next, Read, Read, No)                                                             \
                                                                                                   \
  X(DeclareFunction, Next, No, No, No)      /* number `extra` */                                   \
  X(DeclareClass, Next, No, No, No)         /* =? the address of class number `extra` */           \
  X(FindClass, Next, Read, No, No)          /* = a class's address, for the ClassUse `extra` */    \
  X(ClassName, Next, Read, No, No)          /* = a::class, of an address or an object */           \
  X(ClassConstant, Next, Read, Read, No)                                                           \
  X(InstanceOf, Next, Read, Read, No)                                                              \
  X(New, Next, Read, No, No)                /* = an instance of a, not yet constructed */          \
  X(Clone, Next, Read, No, No)                                                                     \
  X(This, Next, No, No, No)                 /* = $this where there may be none, as `fetch` */      \
  X(MakeClosure, Next, No, No, No)          /* = a closure of function number `extra` */           \
  X(Capture, Next, Place, Place, No)        /* slot `extra` of closure a = b, as `fetch` */        \
  X(LoadCaptured, Next, Store, No, No)      /* a = slot `extra` of the running closure */          \
                                                                                                   \
  /* Each Prepare fills the callee and context slots of the frame that starts at its result. */    \
  X(PrepareFunction, Next, Read, No, No)    /* a(), or else, if `extra`, the global one */         \
  X(PrepareMethod, Next, Read, Read, No)    /* a->b() */                                           \
  X(PrepareStatic, Next, Read, Read, No)    /* a::b(); `extra` forwards the called class */        \
  X(PrepareCallable, Next, Read, No, No)                                                           \
  X(PrepareConstructor, Next, Read, No, No)                                                        \
  /* For argument `extra` of the call prepared at b, whose callee the compiler did not know. */    \
  X(JumpIfByReference, Branch, No, Place, No)                                                      \
  X(SendVariable, Next, Place, Place, No)   /* = a or &a */                                        \
  X(SendValue, Next, Read, Place, No)       /* = a, or an error if a reference is wanted */        \
  X(SendResult, Next, Read, Place, No)      /* = a, which a call returned, or a notice */          \
  X(Call, Next, Place, No, No)              /* =? the call prepared at a, with `extra` arguments */ \
  X(Enter, Next, No, No, No)                /* one step; `extra` arguments are required */         \
  X(JumpIfGiven, Branch, No, No, No)        /* if argument `extra` was passed */                   \
  X(CheckArgument, Next, Place, No, No)     /* fits a to the type of parameter `extra` */          \
  X(CheckResult, Next, Read, No, No)        /* = a?, checked as the ResultCheck `extra` says */    \
  X(Return, Stop, Read, No, No)             /* `extra` is the end of the variables */              \
                                                                                                   \
  X(LoopHeader, Next, No, No, No)           /* one step; the loop ends before `jump` */            \
  X(Jump, Jump, No, No, No)                 /* only a LoopHeader may be jumped back to */          \
  X(JumpIfTrue, Branch, Read, No, No)                                                              \
  X(JumpIfFalse, Branch, Read, No, No)                                                             \
  X(JumpIfSet, Branch, Read, No, No)        /* if a is not null */                                 \
  X(StartIteration, Next, Read, No, No)     /* = an iterator over a; by reference if `extra` */    \
  X(NextValue, Branch, Place, No, No)       /* = the next value of iterator a, or jumps */         \
  X(CurrentKey, Next, Place, No, No)                                                               \
  X(UnmatchedCase, Stop, Read, No, No)                                                             \
  X(Throw, Stop, Read, No, No)                                                                     \
  X(EnterFinally, Branch, Place, No, No)    /* = a link to here; a? is the pending return value */ \
  X(LeaveFinally, Stop, Read, No, No)       /* goes back by the link a, or rethrows it */          \
  X(DiscardFinally, Next, Read, No, No)     /* forgets the link a and what it had pending */       \
  X(BeginSilence, Next, No, No, No)         /* = the old error level */                            \
  X(EndSilence, Next, Read, No, No)                                                                \
  X(Echo, Next, Read, No, No)                                                                      \
  X(Exit, Stop, Read, No, No)
// clang-format on

#define ROW(name, ...) name,
enum class Opcode : std::uint8_t { OFFTRACE_OPCODES(ROW) };
#undef ROW

// Why an element or a property is fetched, which decides its warnings.
enum class Fetch : std::uint8_t {
  Read,
  Quiet,  // left of `??`, or on the way to what isset tests
  Isset,  // gives null if unset, and else some other value
  Empty,  // gives null if unset, and else the value
  List,   // destructuring
  Write,
  ReadWrite,
  Unset,
};

// The `extra` of a place instruction: what will be done through the address.
enum class PlaceUse : std::uint8_t { Element, Property, Reference };

// The `variant` of FindClass, and of ClassConstant in a constant expression.
enum class ClassSource : std::uint8_t { Operand, Self, Parent, Static };

// The `extra` of FindClass.
enum class ClassUse : std::uint8_t { Needed, MayBeMissing, ForItsName };

// The `extra` of CheckResult. A function that returns by reference also checks that it has one.
enum class ResultCheck : std::uint8_t { Type, Reference };

// The `variant` of an Assign that catches an exception, and so may not convert it.
inline constexpr std::uint8_t kCatches = 1;

// The `variant` of a Concat to whose result more will be joined.
inline constexpr std::uint8_t kWillGrow = 1;

// The `variant` of SendValue: why the argument cannot go by reference.
enum class NotPassable : std::uint8_t { Value, PartOfValue };

// Bits in the `variant` of Call.
enum CallFlag : std::uint8_t {
  kSpreadsLast = 1,     // the last argument is an array of arguments
  kKeepsReference = 2,  // a returned reference stays one
  kIsDynamic = 4,       // of a value, not of a name
  kLeavesNoTrace = 8,   // of a builtin that PHP compiles inline, so stack traces do not show it
  kTakesOperands = 16,  // of one that PHP gives no frame, so traces show its arguments unconverted
};

// An iterator takes three temporaries.
enum IteratorSlot : Slot { kIterated, kIteratorPosition, kIteratorState, kIteratorSlots };

struct Instruction {
  Opcode opcode = Opcode::Nop;
  std::uint8_t variant = 0;
  mutable std::uint8_t handler = 0;     // the interpreter's, which it picks on the first run
  mutable bool is_cache_saved = false;  // see VictimCache
  Operand result;
  Operand a;
  Operand b;
  Operand c;
  std::uint32_t extra = 0;
  std::int32_t jump = 0;  // relative to this instruction
  std::uint32_t line = 0;

  // What the interpreter looked up here last time, and for which class.
  struct Cache {
    const void* key = nullptr;
    const void* value = nullptr;
  };
  mutable Cache cache;
  mutable std::int32_t countdown = 0;  // runs of Enter or LoopHeader until the JIT is told
  mutable std::uint32_t fitted =
      0;  // of a check: a bit for each runtime::Type that passes it as it is

  runtime::Operation operation() const { return static_cast<runtime::Operation>(variant); }
  Fetch fetch() const { return static_cast<Fetch>(variant); }
  const Instruction* target() const { return this + jump; }
};

struct OpcodeInfo {
  std::string_view name;
  Flow flow;
  Role a;
  Role b;
  Role c;
};

#define ROW(name, flow, a, b, c) OpcodeInfo{#name, Flow::flow, Role::a, Role::b, Role::c},
inline constexpr std::array kOpcodes = {OFFTRACE_OPCODES(ROW)};
#undef ROW

constexpr const OpcodeInfo& info_of(Opcode opcode) {
  return kOpcodes[static_cast<std::size_t>(opcode)];
}

constexpr bool is_jump(Opcode opcode) {
  return info_of(opcode).flow == Flow::Branch || info_of(opcode).flow == Flow::Jump;
}

constexpr bool is_arithmetic(Opcode opcode) {
  return opcode <= Opcode::Concat;
}

constexpr bool is_comparison(Opcode opcode) {
  return opcode >= Opcode::Equal && opcode <= Opcode::LessOrEqual;
}

constexpr bool is_prepare(Opcode opcode) {
  return opcode >= Opcode::PrepareFunction && opcode <= Opcode::PrepareConstructor;
}

constexpr bool is_send(Opcode opcode) {
  return opcode >= Opcode::SendVariable && opcode <= Opcode::SendResult;
}

// The result depends on the operands alone.
constexpr bool is_operator(Opcode opcode) {
  return opcode <= Opcode::CastObject;
}

constexpr runtime::Operation operation_of(Opcode arithmetic) {
  return static_cast<runtime::Operation>(arithmetic);
}
static_assert(operation_of(Opcode::Concat) == runtime::Operation::Concat);

// Runs an operator. The unary ones ignore `right`.
runtime::Value evaluate(runtime::Context& context, Opcode opcode, runtime::Value left,
                        const runtime::Value& right);

}  // namespace offtrace::bytecode
