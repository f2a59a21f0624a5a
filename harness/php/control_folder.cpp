#include "harness/php/control_folder.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "harness/php/containment/calls.h"
#include "harness/php/ini_value.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::harness::php {
ControlFolder::ControlFolder(Containment containment)
    : brief_(put(protocol::kBriefFile, std::string(sizeof(protocol::Brief), '\0'))) {
  for (const char* folder :
       {protocol::kOwnFolder, protocol::kToolFolder, protocol::kStandInFolder, "layers"})
    create_directory(scratch_ / folder);
  write_filter(scratch_ / protocol::kFilterFile, containment, /*with_reads=*/false);
}

ControlFolder::~ControlFolder() {
  support::empty_folder(own_folder_);
}

std::uint64_t ControlFolder::input_inode() const {
  struct stat status {};
  return stat(input_file().c_str(), &status) == 0 ? status.st_ino : 0;
}

void ControlFolder::lay_out(const Subject& subject) {
  if (has_litter_) support::empty_folder(own_folder_);
  has_litter_ = !subject.files.empty();
  if (!subject.place) {
    put(own_folder_ / kProgramName, subject.script);
  } else if (!subject.place->holds_script) {
    put(protocol::kStandInFile, subject.script);
  }
  for (const auto& [name, text] : subject.files) put(own_folder_ / name, text);
  if (input_ != subject.input) put(input_file(), input_.emplace(subject.input));
  std::map<std::string, std::string> stand_ins = subject.stand_ins;
  for (const auto& [path, name] : subject.homes)
    stand_ins.try_emplace(path, subject.files.contains(name) ? subject.files.at(name) : "");
  lay_out_stand_ins(stand_ins);
}

void ControlFolder::lay_out_stand_ins(const std::map<std::string, std::string>& wanted) {
  brief().has_more_stand_ins = !wanted.empty();
  if (wanted.empty() || wanted == stand_ins_) return;
  support::empty_folder(scratch_ / protocol::kStandInFolder);
  for (const auto& [path, text] : wanted)
    put(fmt::format("{}/{:x}", protocol::kStandInFolder, support::stable_hash(path)), text);
  stand_ins_ = wanted;
}

void ControlFolder::lay_out_experiment(const Subject& subject, Ini& ini) const {
  // Each takes the place of the user's own file, and so has to do its work too.
  const auto users = [&](const char* setting) { return from_ini_value(ini[setting]); };
  if (!subject.prelude.empty()) {
    std::string code = fmt::format(
        "<?php function offtrace_note($text) {{ file_put_contents(__DIR__ . '/notes', $text, "
        "FILE_APPEND); }}\n{}",
        subject.prelude);
    if (const std::string own = users("auto_prepend_file"); !own.empty())
      code += fmt::format("require <<<'END'\n{}\nEND;\n", own);
    ini["auto_prepend_file"] = put(tool_file("prelude.php"), code);
    open_tools_to_scripts(ini);
  }
  if (!subject.uncached.empty()) {
    std::string list = support::join(subject.uncached, "\n") + "\n";
    std::error_code missing;
    if (const std::string own = users("opcache.blacklist_filename");
        std::filesystem::is_regular_file(own, missing))
      list += support::read_file(own);
    // A server has read its list, so another list needs another name.
    ini["opcache.blacklist_filename"] =
        put(tool_file(fmt::format("blacklist-{:x}", support::stable_hash(list))), list);
  }
}

void ControlFolder::open_tools_to_scripts(Ini& ini) const {
  const std::string allowed =
      ini.contains("open_basedir") ? from_ini_value(ini["open_basedir"]) : "";
  if (!allowed.empty()) ini["open_basedir"] = as_ini_value(allowed + ":" + tool_file("").native());
}

std::string ControlFolder::take(const char* name) const {
  const std::filesystem::path file = scratch_ / name;
  if (!exists(file)) return {};
  std::string bytes = support::read_file(file);
  std::filesystem::remove(file);
  return bytes;
}

}  // namespace offtrace::harness::php
