#include "harness/php/web/fastcgi.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <chrono>
#include <thread>

#include "support/descriptor.h"

namespace offtrace::harness::php {
namespace {

enum class Record : std::uint8_t {
  Begin = 1,
  End = 3,
  Variables,
  Input,
  Output,
  Errors,
  Query = 9
};

struct RecordHeader {
  std::uint8_t version = 1;
  Record type = Record::Begin;
  std::array<std::uint8_t, 2> request = {0, 1};
  std::array<std::uint8_t, 2> length = {};
  std::uint8_t padding = 0;
  std::uint8_t reserved = 0;
};

constexpr std::size_t kLongestRecord = 0xFFFF;

std::string record_of(Record type, std::string_view bytes) {
  const RecordHeader header = {.type = type,
                               .length = {static_cast<std::uint8_t>(bytes.size() >> 8),
                                          static_cast<std::uint8_t>(bytes.size())}};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header).append(bytes);
}

// An empty record ends it.
std::string stream_of(Record type, std::string_view bytes) {
  std::string records;
  for (std::size_t at = 0; at < bytes.size(); at += kLongestRecord)
    records += record_of(type, bytes.substr(at, kLongestRecord));
  return records + record_of(type, {});
}

// Each length is in the long form, which has its top bit set.
std::string encoded(const std::string& name, const std::string& value) {
  std::string bytes;
  for (const std::size_t length : {name.size(), value.size()}) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>((length | 1U << 31) >> shift);
  }
  return bytes.append(name).append(value);
}

// php reads each record of variables by itself, so none may span two.
std::string stream_of(const Environment& variables) {
  std::string records;
  for (const auto& [name, value] : variables)
    records += record_of(Record::Variables, encoded(name, value));
  return records + record_of(Record::Variables, {});
}

support::Descriptor connect_when_ready(const std::filesystem::path& file,
                                       const std::stop_token& stop) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  file.native().copy(address.sun_path, sizeof address.sun_path - 1);
  while (!stop.stop_requested()) {
    support::Descriptor channel(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (connect(channel.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0)
      return channel;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return {};
}

}  // namespace

Response ask_server(const std::filesystem::path& socket_file, const Environment& variables,
                    std::string_view body, std::uint64_t max_output, const std::stop_token& stop) {
  constexpr std::array<char, 8> kAsResponder = {0, 1};
  Response response;
  const support::Descriptor channel = connect_when_ready(socket_file, stop);
  if (!channel.is_open()) return response;
  // A script may answer without reading its input, so only the reading below can fail.
  // It may also answer at length before it reads, which would leave both sides waiting to write.
  const std::jthread sender([&] {
    channel.write_all(record_of(Record::Begin, {kAsResponder.data(), kAsResponder.size()}) +
                      stream_of(variables) + stream_of(Record::Input, body));
  });
  RecordHeader header;
  while (!response.is_whole && response.output.size() + response.errors.size() <= 2 * max_output &&
         channel.read_exactly(&header, sizeof header)) {
    const std::size_t length = header.length[0] << 8 | header.length[1];
    std::string bytes(length + header.padding, '\0');
    if (!channel.read_exactly(bytes.data(), bytes.size())) break;
    if (header.type == Record::Output) response.output.append(bytes, 0, length);
    if (header.type == Record::Errors) response.errors.append(bytes, 0, length);
    response.is_whole = header.type == Record::End;
  }
  shutdown(channel.number(), SHUT_RDWR);
  return response;
}

void await_worker(const std::filesystem::path& socket_file, const std::stop_token& stop) {
  // A query of the protocol's own runs no script. A worker that dies leaves it to the next.
  const support::Descriptor channel = connect_when_ready(socket_file, stop);
  RecordHeader answer;
  if (channel.is_open() && channel.write_all(record_of(Record::Query, {})))
    channel.read_exactly(&answer, sizeof answer);
}

std::optional<std::string> too_long_among(const Environment& variables) {
  for (const auto& [name, value] : variables) {
    if (encoded(name, value).size() > kLongestRecord) return name;
  }
  return std::nullopt;
}

}  // namespace offtrace::harness::php
