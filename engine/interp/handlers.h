// The ways that the main loop has of running an instruction.
//
// Jumping to the next handler costs more than most handlers do. So the commonest instructions have
// one for each arrangement of their operands, and some run the instruction after them as well.
#pragma once

#include "engine/interp/frame.h"

namespace offtrace::interp {

// Where the operands a and b are.
enum class Form : std::uint8_t { Slots, SlotAndConstant, Any };
inline constexpr int kForms = 3;

// clang-format off
#define OFFTRACE_FORMS(X, name, shortcut, ...)                       \
  X(name, (shortcut<Form::Slots, __VA_ARGS__>()))                    \
  X(name##Constant, (shortcut<Form::SlotAndConstant, __VA_ARGS__>())) \
  X(name##Any, (shortcut<Form::Any, __VA_ARGS__>()))

// choose_handler() counts on the order within these two.
#define OFFTRACE_ARITHMETIC_HANDLERS(X, name)                                             \
  OFFTRACE_FORMS(X, name, now.arithmetic, runtime::Operation::name, false)                \
  OFFTRACE_FORMS(X, name##AndAssign, now.arithmetic, runtime::Operation::name, true)      \
  X(name##ToVariable, now.update_variable(runtime::Operation::name))
#define OFFTRACE_COMPARISON_HANDLERS(X, name)                                            \
  OFFTRACE_FORMS(X, name, now.comparison, Opcode::name, Opcode::Nop)                      \
  OFFTRACE_FORMS(X, name##AndJump, now.comparison, Opcode::name, Opcode::JumpIfTrue)      \
  OFFTRACE_FORMS(X, name##OrJump, now.comparison, Opcode::name, Opcode::JumpIfFalse)

#define OFFTRACE_INLINE_ARITHMETIC(Y, X)                                                           \
  Y(X, Add) Y(X, Subtract) Y(X, Multiply) Y(X, Divide) Y(X, Modulo) Y(X, ShiftLeft)                \
  Y(X, ShiftRight) Y(X, BitAnd) Y(X, BitOr) Y(X, BitXor)
#define OFFTRACE_INLINE_COMPARISONS(Y, X)                                                          \
  Y(X, Equal) Y(X, NotEqual) Y(X, Identical) Y(X, NotIdentical) Y(X, Less) Y(X, LessOrEqual)

// An opcode, and its only shortcut. `now` is the loop's Shortcuts.
#define OFFTRACE_PLAIN_HANDLERS(X)                                                                 \
  X(Copy, now.copy()) X(Free, now.free()) X(Assign, now.assign_variable())                         \
  X(Reference, now.share_reference()) X(ReadConstant, now.read_constant())                         \
  X(Peek, now.copy()) X(Not, now.negate()) X(CastInt, now.cast_to_int())                           \
  X(Spaceship, now.order()) X(BitNot, now.invert()) X(CastFloat, now.cast_to_float())              \
  X(Bind, now.bind()) X(InstanceOf, now.instance_of()) X(PropertyPlace, now.property_place())      \
  X(ReadStatic, now.read_static()) X(UpdateStatic, now.update_static())                            \
  X(StartIteration, now.start_iteration()) X(CurrentKey, now.current_key())                        \
  X(JumpIfGiven, now.test_if_given()) X(FillElement, now.fill_element())                           \
  X(LoadCaptured, now.load_captured()) X(Capture, now.capture()) X(Power, now.power())             \
  X(AssignProperty, now.assign_property()) X(UpdateProperty, now.update_property())                \
  X(FindClass, now.find_class()) X(ClassConstant, now.class_constant())                            \
  X(PrepareMethod, now.prepare_method())                                                           \
  X(PrepareConstructor, now.prepare_method()) X(PrepareStatic, now.prepare_static())               \
  X(PrepareCallable, now.prepare_closure())                                                        \
  X(SendVariable, now.send()) X(SendValue, now.send()) X(SendResult, now.send())                   \
  X(CheckArgument, now.check_argument())                                                           \
  X(JumpIfTrue, now.test(true)) X(JumpIfFalse, now.test(false)) X(JumpIfSet, now.test_if_set())    \
  X(JumpIfByReference, now.test_if_by_reference())

// All that are a shortcut and nothing else.
#define OFFTRACE_SHORTCUT_HANDLERS(X)                                                              \
  OFFTRACE_INLINE_ARITHMETIC(OFFTRACE_ARITHMETIC_HANDLERS, X)                                      \
  OFFTRACE_INLINE_COMPARISONS(OFFTRACE_COMPARISON_HANDLERS, X)                                     \
  OFFTRACE_PLAIN_HANDLERS(X)                                                                       \
  X(Increment, now.step_variable(1)) X(Decrement, now.step_variable(-1))                           \
  X(ReadElement, now.read_element<false>()) X(ReadElementAndAssign, now.read_element<true>())      \
  X(ElementPlace, now.element_place()) X(UpdateElement, now.update_element())                      \
  X(ReadProperty, now.read_property<false>()) X(ReadPropertyAndAssign, now.read_property<true>())  \
  X(PrepareFunction, now.prepare_function()) X(CallOnVariable, now.call_on_variable())             \
  X(NextValue, now.next_value<false>()) X(NextValueAndAssign, now.next_value<true>())              \
  X(NextEntry, now.next_entry()) X(ReadElementAndTest, now.read_element_and_test())                \
  X(CheckResult, now.check_result()) X(Jump, now.jump())

// The rest, whose code is in dispatch.cpp. Unchosen comes first, to be zero.
#define OFFTRACE_LOOP_HANDLERS(X)                                                                  \
  X(Unchosen) X(General) X(Concat) X(ConcatToVariable) X(New) X(NewArray)                          \
  X(CastString) X(AssignElement) X(AppendElement) X(Grow) X(GlobalVariable)                        \
  X(ReadRow) X(ReadRowAndAssign) X(ReadPropertyRow) X(ReadPropertyRowAndAssign)                    \
  X(IncrementAndRepeat) X(Repeat) X(LoopHeader) X(Enter) X(Call) X(CheckResultAndReturn) X(Return) \
  X(PrepareFunctionAndPass) X(PrepareMethodAndPass) X(Pass) X(Throw) X(LeaveFinally)
// clang-format on

#define ROW(name, ...) name,
enum class Handler : std::uint8_t { OFFTRACE_LOOP_HANDLERS(ROW) OFFTRACE_SHORTCUT_HANDLERS(ROW) };
#undef ROW

// Unless `may_fuse`, the handler runs this one instruction only.
Handler choose_handler(const Instruction& instruction, bool may_fuse);

}  // namespace offtrace::interp
