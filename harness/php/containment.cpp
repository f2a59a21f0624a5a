#include "harness/php/containment.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "harness/php/function_list.h"
#include "harness/php/messages.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

// fopen() stays, for php://stdout and its kind. open_basedir keeps it in the scratch folder.
constexpr std::string_view kForbidden =
    // Processes
    "exec,system,passthru,shell_exec,popen,proc_open,proc_nice,dl,pcntl_exec,pcntl_fork,"
    "pcntl_unshare,pcntl_setpriority,posix_kill,posix_setsid,posix_setpgid,posix_setrlimit,"
    "msg_get_queue,sem_get,shm_attach,shmop_open,"
    // The network
    "fsockopen,pfsockopen,stream_socket_client,stream_socket_server,socket_create,"
    "socket_create_listen,socket_addrinfo_lookup,curl_init,ftp_connect,ftp_ssl_connect,"
    "get_headers,gethostbyname,gethostbynamel,gethostbyaddr,dns_get_record,dns_check_record,"
    "dns_get_mx,checkdnsrr,getmxrr,pg_connect,pg_pconnect,mysqli_connect,ldap_connect,mail,"
    "mb_send_mail,syslog,"
    // Files
    "file_put_contents,unlink,rename,copy,mkdir,rmdir,link,symlink,touch,chmod,chown,chgrp,lchown,"
    "lchgrp,chroot,tempnam,posix_mkfifo,posix_mknod";

// What PHP prints, and what the program then wanted.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kRefusals = {{
    {"open_basedir restriction in effect", "opens a file outside its scratch folder"},
    {"wrapper is disabled in the server configuration", "opens a URL"},
    {"Failed opening required '", "includes a file that is not in its scratch folder"},
    {"' for inclusion (include_path=", "includes a file that is not in its scratch folder"},
}};

}  // namespace

void contain(Ini& ini, const std::filesystem::path& folder) {
  disable_functions(ini, kForbidden);
  ini["open_basedir"] = folder;
  ini["sys_temp_dir"] = folder;
  ini["allow_url_fopen"] = "0";
  ini["ffi.enable"] = "0";
  ini["sendmail_path"] = "/bin/false";  // error_log() can send mail too
  ini.erase("error_log");
}

void notice_containment(Outcome& outcome) {
  if (outcome.end != End::Finished) return;
  const auto mark = [&](std::string_view wish) {
    outcome.end = End::Contained;
    outcome.message = fmt::format("the program {}; to allow that, use --containment off", wish);
  };
  if (const Diagnostic call = undefined_function_in(outcome.output);
      !call.text.empty() && is_listed(kForbidden, call.text)) {
    outcome.line = call.line;
    return mark(fmt::format("calls {}()", call.text));
  }
  for (const auto& [refusal, wish] : kRefusals) {
    if (support::contains(outcome.output, refusal)) return mark(wish);
  }
}

}  // namespace offtrace::harness::php
