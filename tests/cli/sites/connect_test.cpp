// --connect, with real servers. Each gets a write once for each command, whatever the JIT makes of
// it.
#include "tests/cli/sites/site.h"
#include "tests/common/servers.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Connect : public SiteTest {
 protected:
  // With plain php.
  std::string run_plain(std::string_view code) {
    folder_.put("plain.php", fmt::format("<?php {}", code));
    const support::ProcessResult result = shell(packaged_php() + " plain.php");
    return result.output + result.errors;
  }

  json diff(const std::string& address) {
    return json_of(
        fmt::format("diff --php {} --modes tracing --connect {}", packaged_php(), address));
  }

  // `save` sends Stock::level() to the server. `count` prints how often that has come.
  void expect_one_write_each(const std::string& address, const std::string& save,
                             const std::string& count, const std::string& right,
                             const std::string& wrong) {
    const int before = std::stoi(run_plain(count));
    folder_.put("Stock.php", kStock);
    put_script("index.php", save);
    const json divergence = diff(address);
    ASSERT_EQ(divergence["verdict"], "diverge") << divergence;
    EXPECT_EQ(divergence["differences"][0]["where"], "what was sent to " + address);
    EXPECT_EQ(divergence["differences"][0]["reference"], right);
    EXPECT_EQ(divergence["differences"][0]["other"], wrong);
    EXPECT_THAT(divergence.dump(), Not(HasSubstr(kPassword)));
    EXPECT_EQ(run_plain(count), std::to_string(before + 1));

    mend_stock();
    const json agreement = diff(address);
    EXPECT_EQ(agreement["verdict"], "agree") << agreement;
    EXPECT_EQ(agreement["not_compared"], json::array());
    EXPECT_EQ(run_plain(count), std::to_string(before + 2));
  }
};

std::string mysqli_at(const RealServer& server) {
  return fmt::format("$db = new mysqli('localhost', 'shop', '{}', 'shop', 0, '{}');", kPassword,
                     server.socket_file());
}

TEST_F(Connect, TalksToMariaDbOnceOverItsSocketAndItsPort) {
  REQUIRE_INSTALLED("/usr/sbin/mariadbd");
  const RealServer server("mariadb");
  const std::string open = mysqli_at(server);
  run_plain(open + "$db->query('create table t (v int, note text)');");
  const std::string count = open + "echo $db->query('select count(*) from t')->fetch_column();";
  expect_one_write_each(server.socket_file(),
                        open + "$db->query('insert into t (v) values (' . Stock::level() . ')');" +
                            "echo $db->query('select count(*) from t')->fetch_column();",
                        count, "insert into t (v) values (0)", "insert into t (v) values (1)");
  expect_one_write_each(
      "localhost:" + server.port(),
      fmt::format(
          "$db = new mysqli('127.0.0.1', 'shop', '{}', 'shop', {}); $db->execute_query('insert "
          "into t values (?, ?)', [10 ** Stock::level(), \"a\\nb\"]);",
          kPassword, server.port()),
      count, R"(EXECUTE insert into t values (?, ?) USING '1', 'a\nb')",
      R"(EXECUTE insert into t values (?, ?) USING '10', 'a\nb')");
}

TEST_F(Connect, TalksToPostgresOnceThoughItOffersTls) {
  REQUIRE_INSTALLED("/usr/lib/postgresql");
  const RealServer server("postgresql");
  const auto open_at = [&](const std::string& host, const std::string& more = "") {
    return fmt::format("$db = new PDO('pgsql:host={};port={};dbname=shop{}', 'shop', '{}');", host,
                       server.port(), more, kPassword);
  };
  run_plain(open_at("localhost") + "$db->exec('create table t (v int)');");
  const std::string count =
      open_at("localhost") + "echo $db->query('select count(*) from t')->fetchColumn();";
  expect_one_write_each(
      server.address(),
      open_at("localhost") + "$db->prepare('insert into t values (?)')->execute([Stock::level()]);",
      count, "EXECUTE insert into t values ($1) USING '0'",
      "EXECUTE insert into t values ($1) USING '1'");
  expect_one_write_each(
      server.socket_file(),
      open_at(server.folder()) + "$db->exec('insert into t values (' . Stock::level() . ')');",
      count, "insert into t values (0)", "insert into t values (1)");

  put_script("index.php",
             "try {" + open_at("localhost", ";sslmode=require") + "} catch (Exception) {}");
  EXPECT_THAT(diff(server.address())["detail"].get<std::string>(), HasSubstr("insists on TLS"));
}

TEST_F(Connect, TalksToRedisOnce) {
  REQUIRE_INSTALLED("/usr/bin/redis-server");
  const RealServer server("redis");
  const auto open_at = [](const std::string& where) {
    return fmt::format("$r = new Redis; $r->connect({}); $r->auth('{}');", where, kPassword);
  };
  const std::string by_socket = open_at("'" + server.socket_file() + "'");
  const std::string count = by_socket + "echo $r->lLen('levels');";
  const std::string save =
      "echo $r->rPush('levels', Stock::level()); $r->pipeline()->set('big', str_repeat('x', 1 << "
      "20))->get('big')->exec();";
  expect_one_write_each(server.socket_file(), by_socket + save, count, "RPUSH levels 0",
                        "RPUSH levels 1");
  expect_one_write_each(server.address(), open_at("'127.0.0.1', " + server.port()) + save, count,
                        "RPUSH levels 0", "RPUSH levels 1");
}

TEST_F(Connect, TalksPlainHttpOnceAlsoWhenTheRunHasToStartAgain) {
  const RealServer server("http");
  const std::string count =
      fmt::format("echo count(@file('{}/bodies') ?: []);", server.folder().native());
  // Its first child makes it start again, after the first request and before the second.
  const std::string save = fmt::format(
      "echo file_get_contents('http://{}/', false, stream_context_create(['http' => ['method' => "
      "'POST', "
      "'header' => 'Content-Type: text/plain', 'content' => 'level ' . Stock::level()]])); "
      "system('true');",
      server.address());
  expect_one_write_each(server.address(), save, count, "level 0", "level 1");
  expect_one_write_each(
      server.address(),
      fmt::format("$c = curl_init('http://localhost:{}/'); curl_setopt($c, CURLOPT_POSTFIELDS, "
                  "'level=' . Stock::level()); curl_exec($c);",
                  server.port()),
      count, "level=0", "level=1");
}

TEST_F(Connect, KeepsATransactionOpenWhileTheRunStartsAgain) {
  REQUIRE_INSTALLED("/usr/sbin/mariadbd");
  const RealServer server("mariadb");
  const std::string open = mysqli_at(server);
  run_plain(open + "$db->query('create table t (v int)');");
  put_script("index.php",
             open +
                 "$db->begin_transaction(); $db->query('insert into t values (1)'); system('true');"
                 "$db->query('insert into t values (2)'); $db->commit();");
  EXPECT_EQ(diff(server.socket_file())["verdict"], "agree");
  EXPECT_EQ(run_plain(open + "echo $db->query('select group_concat(v) from t')->fetch_column();"),
            "1,2");
}

TEST_F(Connect, BlamesAndReducesWithOneWriteEachAndPostsNoPassword) {
  REQUIRE_INSTALLED("/usr/sbin/mariadbd");
  const RealServer server("mariadb");
  const std::string open = mysqli_at(server);
  run_plain(open + "$db->query('create table t (v int)');");
  put_script("index.php", open +
                              "$s = $db->prepare('insert into t values (?)'); $v = Stock::level(); "
                              "$s->bind_param('i', $v); $s->execute(); echo 'saved';");
  const std::string options =
      fmt::format(" --php {} --modes tracing --connect {}", packaged_php(), server.socket_file());
  EXPECT_EQ(json_of("blame --out blame" + options)["culprits"][0]["function"], "Stock::first");
  EXPECT_EQ(json_of("reduce --out small.php" + options)["files"], json::array({"small.php"}));
  EXPECT_EQ(run_plain(open + "echo $db->query('select group_concat(v) from t')->fetch_column();"),
            "0,0");
  EXPECT_THAT(support::read_file(folder_ / "small.php"), Not(HasSubstr("mysqli")));
  EXPECT_EQ(offtrace("diff small.php --php " + packaged_php()).exit_code, 1);
  EXPECT_EQ(shell(fmt::format("grep -r {} blame small*", kPassword)).exit_code, 1);
}

TEST_F(Connect, SoaksWithTheAnswersOfOneVisit) {
  REQUIRE_INSTALLED("/usr/bin/redis-server");
  const RealServer server("redis");
  const std::string open = fmt::format("$r = new Redis; $r->connect('{}'); $r->auth('{}');",
                                       server.socket_file(), kPassword);
  mend_stock();
  put_script("index.php", open +
                              "$key = bin2hex(random_bytes(8)) . microtime(); $r->set($key, "
                              "$r->incr('visits')); echo $r->get($key), Stock::level();");
  const json result =
      visit("/\n/again", "--modes tracing --soak 2s --workers 2 --connect " + server.socket_file());
  EXPECT_EQ(result["verdict"], "agree") << result;
  EXPECT_EQ(result["not_compared"], json::array());
  EXPECT_GT(result["soak"]["requests"], 5);
  EXPECT_EQ(run_plain(open + "echo $r->get('visits');"), "2");
}

TEST_F(Connect, AgreesThoughAnEntryOfACacheExpiresAfterTheFirstRun) {
  REQUIRE_INSTALLED("/usr/bin/redis-server");
  const RealServer server("redis");
  mend_stock();
  // Only a real clock gets as far as that in the loop.
  put_script(
      "index.php",
      fmt::format(
          "$r = new Redis; $r->connect('{}'); $r->auth('{}'); $until = microtime(true) + 0.0001;"
          "for ($i = 0; $i < 1000000; $i++); if (microtime(true) > $until) echo 'expired', "
          "$r->del('entry');",
          server.socket_file(), kPassword));
  EXPECT_EQ(diff(server.socket_file())["verdict"], "agree");
}

TEST_F(Connect, IsSuggestedAndSaysWhatIsWrongWithAServer) {
  const RealServer server("http");
  const auto complaint = [&](const std::string& options) {
    const support::ProcessResult result =
        offtrace(fmt::format("diff --php {} {} -- index.php", packaged_php(), options));
    return fmt::format("{} {}{}", result.exit_code, result.errors, result.output);
  };
  put_script("index.php", fmt::format("@file_get_contents('http://{}/');", server.address()));
  EXPECT_THAT(complaint(""), testing::AllOf(testing::StartsWith("3 "),
                                            HasSubstr("--connect " + server.address())));
  EXPECT_FALSE(exists(server.folder() / "bodies"));
  EXPECT_THAT(complaint("--connect no.sock"), HasSubstr("there is no socket at no.sock"));
  EXPECT_THAT(complaint("--containment off --connect " + server.address()),
              HasSubstr("needs containment on"));
  EXPECT_THAT(complaint("--connect index.php"), HasSubstr("index.php is no socket"));
  EXPECT_THAT(complaint("--connect localhost:70000"), HasSubstr("70000 is no port"));

  put_script("index.php", fmt::format("@file_get_contents('https://{}/');", server.address()));
  EXPECT_THAT(complaint("--connect " + server.address()), HasSubstr("the program starts TLS"));

  const std::string down = "127.0.0.1:" + free_port();
  put_script("index.php", fmt::format("@file_get_contents('http://{}/');", down));
  EXPECT_THAT(complaint("--connect " + down),
              testing::AllOf(testing::StartsWith("2 offtrace: one run will talk to " + down),
                             HasSubstr("cannot connect to it (Connection refused)")));
}

}  // namespace
}  // namespace offtrace::tests
