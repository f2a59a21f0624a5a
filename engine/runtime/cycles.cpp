// The cycle collector: frees the values that only hold each other, by trial deletion.
//
// No list of roots is needed: what has more holders than the heap accounts for is held from
// outside, and so is all that it leads to. Every cycle passes through an object or a reference, and
// the heap lists those.
//
//  1. From them, find every container, and take one off its count for each container that holds it.
//  2. A container whose count is still above zero is held from outside. Mark all that it reaches.
//  3. Put the counts back, and empty each object and reference that has no mark. That breaks the
//     cycles, and reference counting frees them.
//
// The marks are the top two bits of a count, so nothing else may look at a count before step 3.
// Work lists take the place of recursion, since a chain of objects can be of any length.
#include <algorithm>

#include "engine/runtime/array.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/object.h"
#include "engine/runtime/stop.h"

namespace offtrace::runtime {
namespace {

// Marks in the top of a count.
constexpr std::uint32_t kFound = 1U << 31;
constexpr std::uint32_t kReachable = 1U << 30;

struct Container {
  Type type;
  Counted* counted;
};

class Tracer {
 public:
  // Gives the objects and references that nothing outside leads to.
  std::vector<Value> find_garbage(const Heap& heap) {
    for (Object* object : heap.objects()) {
      if (object != nullptr) find({Type::Object, object});
    }
    for (Reference* reference : heap.references()) find({Type::Reference, reference});
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
    for (std::size_t index = 0; index < found_.size(); ++index) {
      for_each_member(found_[index], [&](Container member) {
        find(member);
        --member.counted->count;
      });
    }
    for (const Container each : found_) {
      if (each.counted->count != kFound) mark_from(each);
    }

    std::vector<Value> garbage;
    for (const Container each : found_) {
      for_each_member(each, [](Container member) { ++member.counted->count; });
      const bool is_reachable = (each.counted->count & kReachable) != 0;
      each.counted->count &= ~(kFound | kReachable);
      if (!is_reachable && each.type != Type::Array)
        garbage.push_back(Value::share(each.type, reinterpret_cast<std::uint64_t>(each.counted)));
    }
    return garbage;
  }

  std::int64_t reachable_values() const { return reachable_values_; }

 private:
  // Gives the number of values in it.
  template <typename Visit>
  static std::size_t for_each_member(Container container, const Visit& visit) {
    const auto offer = [&](const Value& value) {
      if (value.type() >= Type::Array) visit(Container{value.type(), value.as_counted()});
    };
    if (container.type == Type::Array) {
      const auto& array = *static_cast<const Array*>(container.counted);
      for (const Array::Entry entry : array) offer(entry.value);
      return array.size();
    }
    if (container.type == Type::Object) {
      const auto& object = *static_cast<const Object*>(container.counted);
      offer(object.dynamic_properties);
      for (const Value& slot : object.slots()) offer(slot);
      return object.slot_count + 1;
    }
    offer(static_cast<const Reference*>(container.counted)->value);
    return 1;
  }

  void find(Container container) {
    if ((container.counted->count & kFound) != 0) return;
    container.counted->count |= kFound;
    found_.push_back(container);
  }

  void mark_from(Container root) {
    const auto mark = [&](Container container) {
      if ((container.counted->count & kReachable) != 0) return;
      container.counted->count |= kReachable;
      to_visit_.push_back(container);
    };
    mark(root);
    while (!to_visit_.empty()) {
      const Container next = to_visit_.back();
      to_visit_.pop_back();
      reachable_values_ += static_cast<std::int64_t>(for_each_member(next, mark));
    }
  }

  std::vector<Container> found_;
  std::vector<Container> to_visit_;
  std::int64_t reachable_values_ = 0;
};

[[noreturn]] void refuse_number() {
  refuse("showing an object's number after PHP may have collected cycles");
}

}  // namespace

void Heap::collect_cycles() {
  Tracer tracer;
  for (const Value& dead : tracer.find_garbage(*this)) {
    if (dead.is(Type::Object)) {
      has_collected_object_ = true;
      dead.as_object()->release_members();
    } else {
      dead.as_reference()->value = Value::null();
    }
  }
  // The next collection waits for as much work as it will have to repeat.
  until_collection_ = std::max(kSuspectsInPhp, tracer.reachable_values());
  if (has_collected_object_ && has_shown_number_since_) refuse_number();
}

std::uint32_t Heap::number_to_show(const Object& object) {
  if (has_collected_object_) refuse_number();
  has_shown_number_since_ = php_may_have_collected_;
  return object.id;
}

void Heap::check_shown_numbers() {
  if (has_shown_number_since_) collect_cycles();
}

}  // namespace offtrace::runtime
