#include "reducers/application/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/oracle/commands.h"
#include "support/text.h"

namespace offtrace::reducers {
namespace {

// Each note is a line of fields between tabs. What cannot be rebuilt, or lies too far off, is left
// out: the replay is tried before it is used.
constexpr std::string_view kRecorder = R"php(
final class OfftraceRecorder {
    const MOST_OBJECTS = 40, DEEPEST = 8, LONGEST_CALL = 200000, MOST_BYTES = 400000, MOST_CALLS = 100000, MOST_RESULTS = 20;
    private static int $bytes = 0, $calls = 0;
    private static array $last = [];
    private array $objects = [];
    private string $setup = '';
    private int $spent = 0;

    static function note(string ...$fields): void {
        offtrace_note(implode("\t", $fields) . "\n");
    }

    static function record(object|string|null $receiver, array $arguments): void {
        if (self::$calls++ == OFFTRACE_FIRST_CALL) self::noteCallers();
        if (self::$calls <= OFFTRACE_FIRST_CALL) return;
        if (self::$bytes > self::MOST_BYTES || self::$calls > self::MOST_CALLS) return;
        $call = new self();
        $fields = [is_object($receiver) ? $call->export($receiver, 0) ?? 'null' : ($receiver ? "\\$receiver" : '')];
        foreach ($arguments as $argument) $fields[] = $call->export($argument, 0) ?? 'null';
        $fields = [$call->setup, ...$fields];
        if ($fields === self::$last) {
            self::note('again');
        } else {
            self::$bytes += strlen(implode($fields)) + 200;
            self::note('call', ...self::$last = $fields);
        }
    }

    static function result(int $site, mixed $value): mixed {
        static $counts = [];
        if (($counts[$site] = ($counts[$site] ?? 0) + 1) > self::MOST_RESULTS) return $value;
        $result = new self();
        $code = $result->export($value, 0) ?? 'null';
        self::note('result', (string) $site, $result->setup ? "(function () { $result->setup return $code; })()" : $code);
        return $value;
    }

    static function finish(): void {
        self::note('total', (string) min(self::$calls, self::MOST_CALLS));
        foreach (get_defined_constants(true)['user'] ?? [] as $name => $value) {
            if (!is_object($value)) self::note('constant', $name, (new self())->export($value, 0) ?? 'null');
        }
    }

    private static function noteCallers(): void {
        self::note('level', (string) error_reporting());
        $frames = debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS);
        for ($index = 3; isset($frames[$index]); $index++) {
            self::note('caller', $frames[$index - 1]['file'] ?? '', $frames[$index]['function']);
        }
    }

    private function export(mixed $value, int $depth): ?string {
        if ($depth > self::DEEPEST || $this->spent > self::LONGEST_CALL) return null;
        $this->spent += is_string($value) ? strlen($value) + 4 : 8;
        if (is_string($value)) {
            return '"' . preg_replace_callback('/[^ -~]|["$\\\\]/', fn ($byte) => '\x' . bin2hex($byte[0]), $value) . '"';
        }
        if ($value === PHP_INT_MIN) return 'PHP_INT_MIN';
        if ($value === null) return 'null';
        if (is_scalar($value)) return var_export($value, true);
        if (is_object($value)) return $this->exportObject($value, $depth);
        if (!is_array($value)) return null;
        $items = [];
        foreach ($value as $key => $item) {
            $items[] = (array_is_list($value) ? '' : $this->export($key, 0) . ' => ') . ($this->export($item, $depth + 1) ?? 'null');
            if ($this->spent > self::LONGEST_CALL) break;
        }
        return '[' . implode(', ', $items) . ']';
    }

    private function exportObject(object $object, int $depth): ?string {
        if ($object instanceof UnitEnum) return '\\' . $object::class . '::' . $object->name;
        if (isset($this->objects[$id = spl_object_id($object)])) return $this->objects[$id];
        $class = new ReflectionClass($object);
        if ($object instanceof Closure) return 'fn ($first = null) => $first';
        if ($class->isAnonymous() || count($this->objects) >= self::MOST_OBJECTS) return null;
        $name = $this->objects[$id] = '$o' . count($this->objects);
        if ($class->isInternal() && !$object instanceof stdClass) {
            try {
                $this->setup .= "$name = unserialize(" . ($this->export(serialize($object), 0) ?? "'N;'") . ');';
            } catch (Throwable) {
                $this->setup .= "$name = null;";
            }
            return $name;
        }
        $this->setup .= $class->getConstructor()
            ? "$name = (new \\ReflectionClass(\\$class->name::class))->newInstanceWithoutConstructor();"
            : "$name = new \\$class->name();";
        foreach (get_mangled_object_vars($object) as $key => $member) {
            $code = $this->export($member, $depth + 1);
            $key = array_slice(explode("\0", (string) $key), -1)[0];
            if ($code !== null && preg_match('/^[a-z_]\w*$/i', $key)) $this->setup .= "{$name}->$key = $code;";
        }
        return $name;
    }
}
)php";

void read_note(const std::vector<std::string_view>& fields, Recording& recording) {
  const std::string_view sort = fields.front();
  if (sort == "again" && !recording.calls.empty()) ++recording.calls.back().times;
  if (sort == "level" && fields.size() == 2) recording.error_level = fields[1];
  if (sort == "total" && fields.size() == 2)
    recording.total += std::strtoull(std::string(fields[1]).c_str(), nullptr, 10);
  if (fields.size() < 3) return;
  if (sort == "constant") recording.constants.emplace(fields[1], fields[2]);
  if (sort == "result")
    recording.results[std::strtoul(fields[1].data(), nullptr, 10)].emplace_back(fields[2]);
  if (sort == "caller") recording.callers.emplace_back(fields[1], fields[2]);
  if (sort == "call")
    recording.calls.push_back(
        {std::string(fields[1]), std::string(fields[2]), {fields.begin() + 3, fields.end()}});
}

}  // namespace

std::vector<const Site*> outward_calls(const Source& source, const Routine& routine) {
  static const harness::Pattern kBuiltin(
      "^(?:strlen|count|abs|min|max|intdiv|in_array|is_\\w+|array_\\w+|func_\\w+|compact|define|"
      "defined)$");
  std::set<std::string> own;
  for (const Routine& each : source.routines()) own.insert(key_of(each.site->node.text));
  std::vector<const Site*> calls;
  for (const Site& site : routine.site->subtree()) {
    // The result of one that is only a link in a chain is of no use once the last is replaced.
    const bool is_link = site.index == 0 && is_call(site.parent->node);
    if (is_call(site.node) && !site.is(Kind::New) && site.role == Role::Read && !site.is_constant &&
        !is_link && !own.contains(callee_of(site.node)) &&
        !(site.is(Kind::Call) && kBuiltin.matches(callee_of(site.node))))
      calls.push_back(&site);
  }
  return calls;
}

Recording record_calls(Trials& trials, const std::string& path, const Source& source,
                       const Routine& routine, std::uint64_t first, bool with_results) {
  harness::Subject subject = trials.original().subject;
  subject.prelude = fmt::format("const OFFTRACE_FIRST_CALL = {};{}{}", first, kRecorder,
                                harness::at_end_of_request("OfftraceRecorder::finish();"));
  subject.replace_source(path, source.edited([&](Rewrite& rewrite) {
    const Node& body = routine.site->node[2];
    const char* receiver =
        routine.owner == nullptr ? "null"
        : routine.site->node.has(Flag::Static) || key_of(routine.site->node.text) == "__construct"
            ? "static::class"
            : "$this";
    Nodes statements = statements_of(std::string("\\OfftraceRecorder::record(") + receiver +
                                     ", \\func_get_args());");
    const std::vector<const Site*> calls =
        with_results ? outward_calls(source, routine) : std::vector<const Site*>();
    for (std::size_t index = calls.size(); index-- > 0;) {
      const Node& call = calls[index]->node;
      rewrite.replace(
          call, build::static_call("\\OfftraceRecorder", "result",
                                   build::nodes(build::integer(static_cast<std::int64_t>(index)),
                                                rewrite.apply(call))));
    }
    std::ranges::move(rewrite.apply(body).children, std::back_inserter(statements));
    rewrite.replace(body, build::block(std::move(statements)));
  }));
  Recording recording;
  const std::string notes = trials.notes_of(subject);
  for (const std::string_view line : support::split_lines(notes))
    read_note(support::split(line, '\t'), recording);
  recording.total = std::max<std::uint64_t>(recording.total, recording.calls.size());
  return recording;
}

}  // namespace offtrace::reducers
