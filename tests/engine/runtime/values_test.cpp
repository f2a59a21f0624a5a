// Values, arrays and the heap that they live on.
#include <gtest/gtest.h>

#include <algorithm>

#include "engine/runtime/count_audit.h"
#include "engine/runtime/object.h"
#include "engine/runtime/stop.h"
#include "support/random.h"

namespace offtrace::runtime {
namespace {

class Values : public testing::Test {
 protected:
  Heap heap_{64U << 20};
};

TEST_F(Values, GiveAllTheirMemoryBack) {
  {
    Value array = Value::empty_array();
    array.as_array()->at_name("key") = Value::string("text");
    array.as_array()->at(7).make_reference().value = Value::empty_array();
    const Value copy = array.as_array()->copy();
    EXPECT_GT(heap_.bytes_in_use(), 0U);
  }
  EXPECT_EQ(heap_.bytes_in_use(), 0U);
}

TEST_F(Values, AreCopiedOnlyWhenASharedOneIsWritten) {
  Value array = Value::empty_array();
  const Array* original = array.as_array();
  EXPECT_EQ(&array.mutable_array(), original);
  const Value sharer = array;
  array.mutable_array().append(Value::null());
  EXPECT_EQ(sharer.as_array(), original);
  EXPECT_EQ(original->size(), 0U);

  Value text = Value::string("ab");
  const Value before = text;
  text.append("c");
  EXPECT_EQ(before.text(), "ab");
  EXPECT_EQ(text.text(), "abc");
}

TEST_F(Values, StayJoinedInACopyOnlyIfSomethingElseHoldsTheReference) {
  const Value array = Value::empty_array();
  const Value other_holder = Value::share(&array.as_array()->at(0).make_reference());
  array.as_array()->at(1).make_reference();
  const Value copy = array.as_array()->copy();
  EXPECT_TRUE(copy.as_array()->find(0)->is(Type::Reference));
  EXPECT_TRUE(copy.as_array()->find(1)->is(Type::Null));
}

TEST_F(Values, NestedVeryDeeplyAreFreedWithoutDeepRecursion) {
  Value chain = Value::null();
  for (int depth = 0; depth < 200'000; ++depth) {
    Value link = Value::adopt(Array::make(1));
    link.as_array()->append(std::move(chain));
    chain = std::move(link);
  }
  chain.clear();
  EXPECT_EQ(heap_.bytes_in_use(), 0U);
}

TEST_F(Values, CannotGrowPastTheHeapsLimit) {
  EXPECT_THROW(Heap::current().allocate_string(65U << 20), Stop);
  EXPECT_THROW(Heap::current().allocate_string(SIZE_MAX), Stop);
}

TEST_F(Values, ThatAreObjectsTakeTheLastFreedNumberFirst) {
  const Class cls;
  std::array objects = {Object::instantiate(cls), Object::instantiate(cls),
                        Object::instantiate(cls)};
  objects[0].clear();
  objects[1].clear();
  EXPECT_EQ(Object::instantiate(cls).as_object()->id, 2U);
}

TEST_F(Values, KeepTheirCountsThroughAnAudit) {
  const Value text = Value::string("text");
  const Value array = Value::empty_array();
  array.as_array()->set(Key::of(text), text);
  {
    CountAudit audit;
    audit.add_root(text);
    audit.add_root(array);
    EXPECT_NO_THROW(audit.check(heap_));
  }
  {
    CountAudit audit;
    audit.add_root(array);
    EXPECT_THROW(audit.check(heap_), Stop);
  }
  EXPECT_EQ(text.as_counted()->count, 3U);
}

TEST_F(Values, OfOneByteAreAuditedToo) {
  const Value letter = Value::string("a");
  const auto audit_with_holders = [&](int holders) {
    CountAudit audit;
    for (int each = 0; each < holders; ++each) audit.add_root(letter);
    audit.check(heap_);
  };
  EXPECT_NO_THROW(audit_with_holders(1));
  EXPECT_THROW(audit_with_holders(0), Stop);
  --letter.as_counted()->count;  // now it looks as if only the heap held it
  EXPECT_THROW(audit_with_holders(1), Stop);
  ++letter.as_counted()->count;
}

// Against a plain list of keys and values, through growth, removals and copies.
TEST_F(Values, ThatAreArraysKeepTheOrderOfInsertion) {
  using Entries = std::vector<std::pair<std::string, std::int64_t>>;
  for (int seed = 0; seed < 40; ++seed) {
    support::Random random(seed);
    Value array = Value::empty_array();
    Entries model;
    for (std::int64_t step = 0; step < 300; ++step) {
      const int number = step < seed ? static_cast<int>(step) : random.between(0, 40);
      const std::string name =
          (step >= seed && random.percent(30) ? "k" : "") + std::to_string(number);
      const Value key = Value::string(name);
      const Value sharer = random.percent(10) ? array : Value();
      const auto found = std::find_if(model.begin(), model.end(),
                                      [&](const auto& entry) { return entry.first == name; });
      ASSERT_EQ(array.as_array()->find(Key::of(key)) != nullptr, found != model.end());
      if (step >= seed && random.percent(40)) {
        array.mutable_array().remove(Key::of(key));
        if (found != model.end()) model.erase(found);
      } else {
        array.mutable_array().set(Key::of(key), Value::integer(step));
        (found != model.end() ? *found : model.emplace_back(name, 0)).second = step;
      }
    }
    Entries actual;
    for (const auto [key, value] : *array.as_array()) {
      actual.emplace_back(
          key.name != nullptr ? std::string(key.name->view()) : std::to_string(key.index),
          value.as_int());
    }
    EXPECT_EQ(actual, model) << "seed " << seed;
  }
}

TEST_F(Values, ThatAreTablesFindARunOfIntsOnlyWhileItIsWhole) {
  for (const std::int64_t start : {std::int64_t{1}, std::int64_t{-5}, INT64_MAX - 19}) {
    const Value table = Value::empty_array();
    Array& array = *table.as_array();
    for (std::int64_t step = 0; step < 20; ++step) array.set(start + step, Value::integer(step));
    EXPECT_TRUE(array.is_in_run(start + 19));
    EXPECT_EQ(array.find(start - 1), nullptr);
    EXPECT_EQ(array.find(INT64_MIN), nullptr);
    array.remove(start + 7);
    EXPECT_TRUE(array.is_in_run(start + 6));
    EXPECT_EQ(array.find(start + 7), nullptr);
    for (int more = 0; more < 50; ++more) array.at_name("k" + std::to_string(more));
    EXPECT_EQ(array.find(start + 6)->as_int(), 6);
    EXPECT_EQ(array.find(start + 8)->as_int(), 8);
  }
}

TEST(Keys, AreIntsOnlyInTheirOneSpelling) {
  EXPECT_EQ(canonical_integer("0"), 0);
  EXPECT_EQ(canonical_integer("-17"), -17);
  EXPECT_EQ(canonical_integer("-9223372036854775808"), INT64_MIN);
  for (const char* text : {"", "-", "-0", "01", "+1", " 1", "1 ", "1.0", "9223372036854775808"}) {
    EXPECT_EQ(canonical_integer(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace offtrace::runtime
