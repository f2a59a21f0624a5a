// The modifier keywords and their flags, in the order in which they are printed.
#pragma once

#include <array>

#include "engine/syntax/ast.h"
#include "engine/syntax/token.h"

namespace offtrace::syntax {

struct Modifier {
  Tag keyword;
  Flag flag;
};

inline constexpr std::array<Modifier, 10> kModifiers = {{
    {Tag::Abstract, Flag::Abstract},
    {Tag::Final, Flag::Final},
    {Tag::Public, Flag::Public},
    {Tag::Protected, Flag::Protected},
    {Tag::Private, Flag::Private},
    {Tag::PublicSet, Flag::PublicSet},
    {Tag::ProtectedSet, Flag::ProtectedSet},
    {Tag::PrivateSet, Flag::PrivateSet},
    {Tag::Static, Flag::Static},
    {Tag::Readonly, Flag::Readonly},
}};

}  // namespace offtrace::syntax
