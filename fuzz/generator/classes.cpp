// The program's classes. They all have the same public members, and differ in what a JIT
// specializes on: layout, overridden methods, shadowed properties, traits and accessors.
#include <algorithm>

#include "fuzz/generator/members.h"
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

constexpr double kMethodBudget = 80;
constexpr double kHookBudget = 10;

struct Class {
  std::string name;
  std::string parent;
  bool has_accessors = false;  // magic methods or hooks stand in for some properties
  Nodes members;
};

class Family {
 public:
  explicit Family(Context& context) : context_(context), program_(context.program) {}

  void declare() {
    draw_classes();
    draw_properties();
    for (Class& each : classes_) {
      if (each.parent.empty()) {
        add_properties(each);
        add_constructor(each);
        add_implicit_methods(each);
      } else {
        add_redeclared_properties(each);
      }
    }
    if (context_.has(Feature::StaticMembers)) add_static_members();
    for (int count = context_.random.between(1, 3); count > 0; --count) add_method(count > 1);
    finish();
  }

 private:
  void draw_classes() {
    classes_.push_back({.name = "Base"});
    if (context_.has(Feature::Inheritance)) {
      classes_.push_back({.name = "Child", .parent = "Base"});
      if (context_.random.percent(35)) {
        classes_.push_back({.name = "Other", .parent = context_.random.one_of({"Base", "Child"})});
      }
    }
    const bool accessors = context_.has(Feature::Magic) || context_.has(Feature::Hooks);
    const bool twin =
        accessors || context_.uses(Feature::Traits, 70) || context_.random.percent(25);
    if (twin) classes_.push_back({.name = "Twin", .has_accessors = accessors});

    for (const Class& each : classes_) program_.classes.push_back(each.name);
    if (!twin) program_.object_type = "Base";
    if (context_.has(Feature::Interfaces)) program_.object_type = "Shape";
  }

  // The first property is a public Small, which the constructor sets.
  void draw_properties() {
    const bool accessors = classes_.back().has_accessors;
    for (int left = context_.random.between(2, 4); left > 0; --left) {
      const bool first = program_.properties.empty();
      Property made;
      Place& place = made.place;
      place.type = first ? Type::Small : context_.storable_type(kScalars | Type::Row | Type::Map);
      place.node = identifier(context_.fresh_name(place.type));
      place.checked = context_.uses(Feature::TypeDeclarations, 70);
      if (first && context_.has(Feature::Readonly)) {
        place.writable = false;
        place.checked = true;
      } else if (!first && context_.random.percent(35)) {
        made.visibility = context_.random.percent(75) ? Flag::Private : Flag::Protected;
      } else if (accessors && kScalars.has(place.type) && context_.random.percent(70)) {
        place.referable = false;
        place.checked = place.checked && !context_.has(Feature::Magic);
      }
      // A hooked property cannot be unset.
      const bool hooked = !place.referable && !context_.has(Feature::Magic);
      place.optional = !first && !hooked && context_.uses(Feature::Unset, 40);
      program_.properties.push_back(std::move(made));
    }
  }

  Node declaration_of(const Place& place, Flag visibility) {
    Node type = place.checked ? type_declaration(context_, place.type) : none();
    const bool starts_unset =
        !place.writable || (place.optional && place.checked && context_.random.percent(50));
    Node made = property_declaration(visibility, std::move(type), place.node.text,
                                     starts_unset ? none() : literal(context_, place.type));
    if (!place.writable) made.set(Flag::Readonly);
    return made;
  }

  // `stored` reads what the hook stands in front of.
  Node hook(const std::string& kind, const Place& place, const Node& stored) {
    Routine routine = {.result = place.type};
    if (kind == "set") routine.parameters.push_back({"value", place.type});
    const Override scope(context_.scope, scope_of(context_, routine, kHookBudget));
    context_.scope.in_callback = true;
    context_.scope.room = 1;
    const Node plain = kind == "set" ? variable("value") : stored;
    Nodes body;
    if (kind == "get" && context_.random.percent(50)) {
      context_.declare(body, place.type, stored);
      context_.add_statements(body, 0, 1);
    } else if (kind == "get") {
      context_.scope.variables.push_back({.node = stored, .type = place.type, .writable = false});
    }
    Node value = context_.random.percent(40) ? plain : context_.expression(place.type);
    if (body.empty()) return named(Kind::Hook, kind, nodes(none(), std::move(value)));
    body.push_back(return_value(std::move(value)));
    return named(Kind::Hook, kind, nodes(none(), block(std::move(body))));
  }

  // A hook that reads its parent's, or one that ignores the stored value, needs a second hook to
  // keep the property from being virtual.
  Node hooks_for(const Place& place, bool overrides) {
    Node stored = this_property(place.node.text);
    Nodes hooks;
    if (context_.random.percent(30))
      return list(nodes(named(Kind::Hook, "get", nodes(none(), stored))));
    hooks.push_back(hook("set", place, stored));
    if (overrides && context_.random.percent(50)) {
      stored = static_call("parent", "get");
      stored[0] = static_property("parent", place.node.text);
    }
    if (context_.random.percent(80)) hooks.push_back(hook("get", place, stored));
    return list(std::move(hooks));
  }

  void add_properties(Class& owner) {
    Nodes magic;
    for (const Property& each : program_.properties) {
      const bool indirect = owner.has_accessors && !each.place.referable;
      if (indirect && context_.has(Feature::Magic)) {
        magic.push_back(pair(string(each.place.node.text), literal(context_, each.place.type)));
        continue;
      }
      Node declaration = declaration_of(each.place, each.visibility);
      if (indirect) declaration[2] = hooks_for(each.place, false);
      owner.members.push_back(std::move(declaration));
    }
    context_.random.shuffle(owner.members);
    if (magic.empty()) return;
    add_stock_members(owner.members, "MagicProperties");
    owner.members.push_back(
        property_declaration(Flag::Private, none(), "slots", array(std::move(magic))));
  }

  // A public one gets another default. A private one is shadowed by a second of the same name.
  void add_redeclared_properties(Class& owner) {
    for (const Property& each : program_.properties) {
      const bool shadows = each.visibility == Flag::Private;
      const bool hooks =
          !each.place.referable && !each.place.optional && context_.has(Feature::Hooks);
      if (!each.place.writable || !context_.random.percent(shadows || hooks ? 65 : 25)) continue;
      const bool widens = shadows && (owner.parent != "Base" || context_.random.percent(60));
      owner.members.push_back(declaration_of(each.place, widens ? Flag::Public : each.visibility));
      if (hooks) owner.members.back()[2] = hooks_for(each.place, true);
    }
  }

  void add_constructor(Class& owner) {
    Node store = assign(this_property(program_.properties[0].place.node.text), variable("start"));
    Nodes parameters = nodes(parameter("start", none(), literal(context_, Type::Small)));
    owner.members.push_back(
        method("__construct", std::move(parameters), nodes(statement(std::move(store)))));
  }

  void add_implicit_methods(Class& owner) const {
    if (context_.has(Feature::Destructors)) add_stock_members(owner.members, "Counted");
    if (!context_.has(Feature::Stringable)) return;
    Node text = binary(Operator::Concat, string(owner.name),
                       this_property(program_.properties[0].place.node.text));
    owner.members.push_back(method("__toString", {}, nodes(return_value(std::move(text)))));
  }

  void add_static_members() {
    static_.type = context_.storable_type(kScalars | Type::Row);
    static_.node = identifier(context_.fresh_name(static_.type));
    static_.checked = context_.uses(Feature::TypeDeclarations, 70);
    for (Class& each : classes_) {
      if (each.parent.empty() || context_.random.percent(65)) {
        each.members.push_back(with(Flag::Static, declaration_of(static_, Flag::Public)));
        Node declarators = list(nodes(declarator("LIMIT", literal(context_, Type::Small))));
        each.members.push_back(node(Kind::ClassConstants, nodes(none(), std::move(declarators))));
      }
    }
    add_static_places(program_.everywhere, context_.random.pick(program_.classes));
  }

  void add_static_places(std::vector<Place>& places, const std::string& class_name) const {
    places.push_back(static_);
    places.back().node = static_property(class_name, static_.node.text);
    places.push_back(
        {.node = class_constant(class_name, "LIMIT"), .type = Type::Small, .writable = false});
  }

  Node method_body(Routine& routine, bool in_root) {
    const bool is_static = routine.form == Routine::Form::StaticMethod;
    const Override scope(context_.scope, scope_of(context_, routine, kMethodBudget));
    context_.scope.in_class = true;
    std::vector<Place>& variables = context_.scope.variables;
    if (!is_static) {
      variables.push_back(
          {.node = variable("this"), .type = Type::Object, .writable = false, .own = in_root});
    }
    if (static_.node.present())
      add_static_places(variables, context_.random.one_of({"self", "static", "static"}));
    const double inherited_cost = routine.cost;
    const Flag visibility = routine.is_private && in_root ? Flag::Private : Flag::Public;
    Node made = with(visibility, define(context_, Kind::Method, routine));
    if (is_static) made.set(Flag::Static);
    if (!in_root && !routine.is_private && context_.random.percent(35)) {
      Nodes forwarded;
      for (const Parameter& each : routine.parameters) {
        if (!each.variadic) forwarded.push_back(variable(each.name));
      }
      Nodes& body = made[2].children;
      Node inherited = static_call("parent", routine.name, std::move(forwarded));
      body.back() = return_value(std::move(inherited));
      routine.cost += inherited_cost;
    }
    return made;
  }

  // Only a later method can call a private one, and never reaches its namesake in a subclass.
  void add_method(bool may_be_private) {
    const bool is_static = context_.uses(Feature::StaticMembers, 30);
    Routine routine =
        draw_signature(context_, is_static ? Routine::Form::StaticMethod : Routine::Form::Method);
    routine.is_private = may_be_private && !is_static && context_.random.percent(30);
    const bool in_trait = context_.uses(Feature::Traits, 70);
    if (in_trait) trait_.push_back(method_body(routine, true));
    for (Class& each : classes_) {
      const bool root = each.parent.empty();
      if (root ? !in_trait : context_.random.percent(45))
        each.members.push_back(method_body(routine, root));
    }
    if (context_.has(Feature::Interfaces) && !routine.is_private) {
      interface_.push_back(in_trait ? trait_.back() : classes_[0].members.back());
      interface_.back()[2] = none();
    }
    program_.routines.push_back(std::move(routine));
  }

  // Renames the methods, so that each call goes through __call or __callStatic.
  static void hide_methods(Class& owner) {
    for (Node& member : owner.members) {
      const bool by_value =
          member.is(Kind::Method) && std::ranges::none_of(member[0].children, [](const Node& each) {
            return each.has(Flag::ByReference);
          });
      if (by_value && !member.text.starts_with("__")) member.text.insert(0, kHiddenPrefix);
    }
    add_stock_members(owner.members, "MagicCalls");
  }

  void finish() {
    Nodes& out = program_.statements;
    const bool implements = context_.has(Feature::Interfaces);
    const bool has_trait = !trait_.empty();
    if (implements)
      out.push_back(with(Flag::Interface, class_like("Shape", none(), {}, std::move(interface_))));
    if (has_trait)
      out.push_back(with(Flag::Trait, class_like("Mixin", none(), {}, std::move(trait_))));
    for (Class& each : classes_) {
      const bool root = each.parent.empty();
      if (root && has_trait) {
        each.members.insert(each.members.begin(),
                            node(Kind::TraitUse, nodes(list(nodes(name("Mixin"))), list())));
      }
      if (each.has_accessors && !implements && context_.uses(Feature::Magic, 50))
        hide_methods(each);
      out.push_back(class_like(each.name, root ? none() : name(each.parent),
                               root && implements ? nodes(name("Shape")) : Nodes(),
                               std::move(each.members)));
    }
    if (context_.random.percent(25)) out.back().set(Flag::Final);
    out.push_back(stock("Record"));
    if (context_.has(Feature::ArrayAccess)) out.push_back(stock("Box"));
    if (context_.has(Feature::Exceptions)) {
      out.push_back(class_like("Failure", name("RuntimeException"), {}, {}));
      program_.exceptions.emplace_back("Failure");
    }
  }

  Context& context_;
  Declarations& program_;
  std::vector<Class> classes_;
  Place static_;
  Nodes trait_;
  Nodes interface_;
};

}  // namespace

void declare_classes(Context& context) {
  Family(context).declare();
}

}  // namespace offtrace::fuzz
