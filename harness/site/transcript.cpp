#include "harness/site/transcript.h"

#include <fmt/core.h>

#include <bit>
#include <cstdlib>
#include <functional>
#include <map>
#include <stdexcept>

#include "harness/model/pattern.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kSizeOfPlea = 8;  // PostgreSQL's, for encryption

// Each method throws std::out_of_range where the bytes run out.
struct Cursor {
  std::string_view rest;

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest = rest.substr(size);
    return taken;
  }
  std::string_view until(std::string_view end) {
    const std::string_view taken = take(rest.find(end));
    take(end.size());
    return taken;
  }
  std::uint64_t big_endian(std::size_t size) {
    std::uint64_t number = 0;
    for (const unsigned char byte : take(size)) number = number << 8 | byte;
    return number;
  }
  std::uint64_t little_endian(std::size_t size) {
    std::uint64_t number = 0;
    for (std::size_t at = 0; at < size; ++at) number |= big_endian(1) << (8 * at);
    return number;
  }
};

std::string on_one_line(std::string_view bytes) {
  return support::replace_all(support::printable(support::replace_all(bytes, "\\", "\\\\")), "\n",
                              "\\n");
}

std::string in_quotes(std::string_view bytes) {
  return "'" + support::replace_all(on_one_line(bytes), "'", "\\'") + "'";
}

std::string secret(std::string_view bytes, std::uint64_t key) {
  return fmt::format("(secret {})", support::stable_hash(bytes, key) >> 32);
}

// A line for each message that `read` can take, and then one for any rest.
std::string lines_of(std::string_view stream, const std::function<std::string(Cursor&)>& read) {
  std::string text;
  for (Cursor cursor = {stream}; !cursor.rest.empty(); stream = cursor.rest) {
    try {
      text += read(cursor) + "\n";
    } catch (const std::out_of_range&) {
      return text + on_one_line(stream) + "\n";
    }
  }
  return text;
}

class MySql {
 public:
  // The server speaks first: packet 0, in version 10 of the protocol.
  static bool is_spoken_in(std::span<const Exchange> exchanges) {
    return !exchanges.empty() && exchanges[0].sent.empty() && exchanges[0].answer.size() > 4 &&
           exchanges[0].answer.substr(3, 2) == "\0\x0A"sv;
  }

  MySql(std::span<const Exchange> exchanges, std::uint64_t key) : key_(key) {
    // An answer to PREPARE has the statement's number, and how many parameters it takes.
    for (const Exchange& each : exchanges) {
      if (each.answer.size() < 16 || !each.answer.starts_with("\x0C\0\0\1\0"sv)) continue;
      Cursor answer = {std::string_view(each.answer).substr(5)};
      const std::uint64_t number = answer.little_endian(4);
      answer.take(2);
      Statement& statement = statements_[number] = {answer.little_endian(2)};
      lines_of(each.sent, [&](Cursor& sent) {
        const std::string_view packet = sent.take(sent.little_endian(3) + 1);
        if (packet.starts_with("\0\x16"sv)) statement.text = packet.substr(2);
        return "";
      });
    }
  }

  std::string read(Cursor& stream) {
    static const std::map<char, std::string> kNames = {
        {1, "QUIT"}, {2, "USE "}, {3, ""}, {0x0E, "PING"}, {0x16, "PREPARE "}, {0x19, "CLOSE "}};
    constexpr char kChangeUser = 0x11;
    constexpr char kExecute = 0x17;
    const std::size_t size = stream.little_endian(3);
    const bool is_command = stream.big_endian(1) == 0 && size > 0;
    const std::string_view packet = stream.take(size);
    if (is_command) is_logging_in_ = packet[0] == kChangeUser;
    if (is_logging_in_) return "LOGIN " + secret(packet, key_);
    if (is_command && kNames.contains(packet[0]))
      return kNames.at(packet[0]) + on_one_line(packet.substr(1));
    try {
      if (is_command && packet[0] == kExecute) return execution({packet.substr(1)});
    } catch (const std::out_of_range&) {
      return on_one_line(packet);  // as when a parameter has been sent ahead
    }
    return on_one_line(packet);
  }

 private:
  struct Statement {
    std::size_t parameters = 0;
    std::string_view text;
    std::string_view types;  // two bytes for each, from when they were last given
  };

  static std::string value(char type, Cursor& packet) {
    constexpr std::uint64_t kTwoByteLength = 0xFC;
    switch (type) {
      case 1: return std::to_string(packet.little_endian(1));
      case 3: return std::to_string(static_cast<std::int32_t>(packet.little_endian(4)));
      case 5: return fmt::format("{:#}", std::bit_cast<double>(packet.little_endian(8)));
      case 8: return std::to_string(static_cast<std::int64_t>(packet.little_endian(8)));
      default: break;
    }
    const std::uint64_t first = packet.little_endian(1);
    return in_quotes(
        packet.take(first < kTwoByteLength
                        ? first
                        : packet.little_endian(first == 0xFE ? 8 : first - kTwoByteLength + 2)));
  }

  std::string execution(Cursor packet) {
    Statement& statement = statements_.at(packet.little_endian(4));
    const std::string_view options = packet.take(5);
    const std::string_view nulls = packet.take((statement.parameters + 7) / 8);
    if (statement.parameters > 0 && packet.big_endian(1) != 0)
      statement.types = packet.take(2 * statement.parameters);
    std::string line = "EXECUTE " + on_one_line(statement.text);
    for (std::size_t index = 0; index < statement.parameters; ++index) {
      const bool is_null = (nulls[index / 8] >> (index % 8) & 1) != 0;
      line += index == 0 ? " USING " : ", ";
      line += is_null ? "NULL" : value(statement.types.at(2 * index), packet);
    }
    return line + (options == "\0\1\0\0\0"sv ? "" : on_one_line(options)) +
           on_one_line(packet.rest);
  }

  std::uint64_t key_;
  bool is_logging_in_ = true;
  std::map<std::uint64_t, Statement> statements_;
};

class Postgres {
 public:
  // Its first message has a length and then the version 3, unless it asks for encryption.
  static bool is_spoken_in(std::string_view stream) {
    return stream.size() >= kSizeOfPlea && stream.starts_with("\0\0"sv) &&
           (stream.substr(4, 2) == "\0\3"sv || asks_for_encryption(stream.substr(0, kSizeOfPlea)));
  }

  explicit Postgres(std::uint64_t key) : key_(key) {}

  std::string read(Cursor& stream) {
    constexpr std::string_view kEnd = "\0"sv;
    // Those at the start have no letter for their type.
    const std::string type(stream.rest.starts_with('\0') ? "" : stream.take(1));
    Cursor message = {stream.take(stream.big_endian(4) - 4)};
    if (type.empty() || type == "p") return "LOGIN " + secret(message.rest, key_);
    std::string line = type + " ";
    if (type == "Q") line = on_one_line(message.until(kEnd));
    if (type == "P") {
      const std::string_view name = message.until(kEnd);
      statements_[name] = message.until(kEnd);
      line = fmt::format("PREPARE {} AS {}", in_quotes(name), on_one_line(statements_[name]));
    }
    if (type == "B") line = binding(message);
    return line + (message.rest.find_first_not_of('\0') == std::string::npos
                       ? ""
                       : " " + on_one_line(message.rest));
  }

 private:
  std::string binding(Cursor& message) {
    const std::string_view portal = message.until("\0"sv);
    const std::string_view name = message.until("\0"sv);
    std::string line =
        "EXECUTE " + on_one_line(statements_.contains(name) ? statements_[name] : name);
    const std::string_view formats = message.take(2 * message.big_endian(2));
    for (std::uint64_t index = 0, count = message.big_endian(2); index < count; ++index) {
      const std::uint64_t size = message.big_endian(4);
      line += index == 0 ? " USING " : ", ";
      line += size == UINT32_MAX ? "NULL" : in_quotes(message.take(size));
    }
    if (message.rest == "\0\1\0\0"sv) message.take(4);  // all results as text
    return line + on_one_line(portal) +
           (formats.find('\1') == std::string::npos ? "" : on_one_line(formats));
  }

  std::uint64_t key_;
  std::map<std::string_view, std::string_view> statements_;
};

std::string read_redis(Cursor& stream, std::uint64_t key) {
  static const Pattern kWord(R"(^[\w:.{}/-]+\z)");
  const auto size_after = [&](std::string_view mark) {
    if (stream.take(1) != mark) throw std::out_of_range("no command");
    return std::strtoull(std::string(stream.until("\r\n")).c_str(), nullptr, 10);
  };
  std::vector<std::string> words;
  for (std::size_t count = size_after("*"); count > 0; --count) {
    const std::string_view word = stream.take(size_after("$"));
    stream.until("\r\n");
    const std::string command = words.empty() ? "" : support::to_lower(words.front());
    words.push_back(command == "auth" || command == "hello" ? secret(word, key)
                    : kWord.matches(word)                   ? std::string(word)
                                                            : in_quotes(word));
  }
  return support::join(words, " ");
}

std::string without_credentials(std::string text, std::uint64_t key) {
  static const Pattern kHeader(
      R"((?im)^([\w-]*(?:authorization|cookie|api-?key|token): *)([^\r\n]+))");
  const std::string given = text;
  std::map<std::string_view, std::string> replacements;
  for (const Pattern::Match& header : kHeader.find_all(given))
    replacements[header[0]] = std::string(header[1]) + secret(header[2], key);
  for (const auto& [line, shown] : replacements) text = support::replace_all(text, line, shown);
  return text + "\n";
}

}  // namespace

// Where one exchange ends and the next starts may be a matter of timing, so they are read as one.
std::string transcript_of(std::span<const Exchange> exchanges, std::uint64_t key) {
  std::string stream;
  for (const Exchange& each : exchanges) stream += each.sent;
  if (MySql::is_spoken_in(exchanges)) {
    MySql mysql(exchanges, key);
    return lines_of(stream, [&](Cursor& cursor) { return mysql.read(cursor); });
  }
  if (Postgres::is_spoken_in(stream)) {
    Postgres postgres(key);
    return lines_of(stream, [&](Cursor& cursor) { return postgres.read(cursor); });
  }
  if (stream.starts_with('*'))
    return lines_of(stream, [&](Cursor& cursor) { return read_redis(cursor, key); });
  return without_credentials(std::move(stream), key);
}

bool asks_for_encryption(std::string_view sent) {
  return sent == "\0\0\0\x08\x04\xD2\x16\x2F"sv || sent == "\0\0\0\x08\x04\xD2\x16\x30"sv;
}

// A ClientHello, at once or after a plea of PostgreSQL's or MySQL's.
bool starts_encryption(std::string_view sent) {
  static const Pattern kHello(R"((?s)^(?:.{8}|.{16}|.{36})?\x16\x03[\x00-\x04]..\x01)");
  return kHello.matches(sent);
}

}  // namespace offtrace::harness
