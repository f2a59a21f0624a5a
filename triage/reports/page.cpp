#include "triage/reports/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/files.h"
#include "support/text.h"
#include "triage/experiments/exposure.h"
#include "triage/reports/assets.h"
#include "triage/reports/html.h"
#include "triage/reports/plot.h"

namespace offtrace::triage {
namespace {

using html::text;

std::string facts(std::span<const StoredFinding> findings, const Hunt& hunt) {
  std::uint64_t hits = 0;
  for (const StoredFinding& finding : findings) hits += finding.hits;
  std::string line = support::counted(findings.size(), "finding");
  if (hits > 0) line += " from " + support::counted(hits, "triaged hit");
  const std::string& target = findings.empty() ? hunt.target : findings.front().target;
  if (!target.empty()) line += " on " + text(target);
  if (hunt.programs > 0) {
    line += fmt::format(", after {} programs in {:.0f} s", hunt.programs, hunt.seconds);
  }
  const bool is_disclaimed = !findings.empty() && !findings.front().family.disclaimer.empty();
  return line + (is_disclaimed ? ". They say nothing about PHP." : ".");
}

std::string plots(std::span<const StoredFinding> findings, const Hunt& hunt) {
  std::vector<Point> found;
  std::vector<Point> features;
  for (const Sample& sample : hunt.history) {
    found.push_back({sample.seconds, static_cast<double>(sample.findings)});
    features.push_back({sample.seconds, static_cast<double>(sample.features)});
  }
  if (found.empty()) {
    for (const StoredFinding& finding : findings) found.push_back({finding.seconds_before});
    std::ranges::sort(found, {}, &Point::seconds);
    for (std::size_t index = 0; index < found.size(); ++index)
      found[index].count = static_cast<double>(index + 1);
  }
  return step_plot("Findings over time", found) +
         step_plot("JIT features reached over time", features);
}

std::string dark_functions(std::span<const FunctionCoverage> functions) {
  FunctionCoverage all;
  std::string rows;
  for (const FunctionCoverage& function : functions) {
    all.blocks += function.blocks;
    all.reached += function.reached;
    if (function.dark() == 0) continue;
    rows += fmt::format(
        R"(<tr><td><code>{0}</code></td><td class="count">{1}</td><td class="count">{2}</td><td><meter max="{2}" value="{3}"></meter></td></tr>
)",
        text(function.name), function.dark(), function.blocks, function.reached);
  }
  if (all.blocks == 0) return {};
  return fmt::format(
      R"(<details id="dark"><summary>Still dark: {} of the compiler's {} blocks</summary>
<p class="facts">Aim at a function with <code>offtrace fuzz --focus NAME</code>.</p>
<div class="scroll"><table><thead><tr><th>Function</th><th class="count">Dark</th><th class="count">Blocks</th><th>Reached</th></tr></thead><tbody>
{}</tbody></table></div></details>
)",
      all.dark(), all.blocks, rows);
}

std::string heading(const StoredFinding& finding) {
  return text((finding.label.empty() ? "" : "[" + finding.label + "] ") + finding.full_title());
}

std::string_view state(const StoredFinding& finding) {
  if (finding.is_ignored) return "ignored";
  if (finding.is_introduced && finding.fix() == nullptr) return "new in this build";
  return name_of(finding.checks.empty() ? Check::Status::Present : finding.checks.back().status);
}

// An old id leads to the finding that it is a part of now.
std::string history(const StoredFinding& finding) {
  std::string lines = fmt::format(R"(<a id="{0}"></a>{0}, {1})", text(finding.id),
                                  support::counted(finding.hits, "hit"));
  for (const std::string& alias : finding.aliases)
    lines += fmt::format(R"(, <a id="{0}"></a>also {0})", text(alias));
  for (const Check& check : finding.checks) {
    lines += fmt::format("<br>{} on {} {} (build {})", name_of(check.status), text(check.target),
                         text(check.options), text(check.build_id));
  }
  if (const std::string others = finding.fixed_with_text(); !others.empty())
    lines += "<br>fixed together with " + text(others);
  if (const std::string& why = finding.gravest().low_priority; !why.empty())
    lines += "<br>of low priority to php-src: " + text(why);
  return lines;
}

std::string row(const StoredFinding& finding, std::size_t number) {
  return fmt::format(R"(<tr data-section="finding-{0}"><td class="count">{0}</td>
<td><a href="#finding-{0}">{1}</a></td><td>{2}</td><td>{3}</td><td>{4}</td><td>{6}</td><td class="count">{5}</td></tr>
)",
                     number, text(finding.id), name_of(finding.gravest().severity()),
                     text(finding.component), heading(finding), finding.hits, state(finding));
}

std::string caution(const StoredFinding& finding) {
  const std::string risk = security_risk(finding.family, finding.symptom.kind, finding.exposure);
  if (risk.empty()) return {};
  return fmt::format(R"(<p class="caution">{} See
<a href="{}">PHP's security policy</a>.</p>)",
                     text(risk), finding.family.security_policy);
}

std::string folded_list(std::string_view title, const std::string& items) {
  if (items.empty()) return {};
  return fmt::format("<details><summary>{}</summary><ul>\n{}</ul></details>\n", title, items);
}

std::string analysis(const StoredFinding& finding) {
  std::string results;
  for (const std::string& line : finding.what_matters)
    results += "<li>" + html::from_markdown(line) + "</li>\n";
  std::string places;
  for (const Suspect& suspect : finding.suspects) {
    const std::string& source = suspect.place.source;
    places +=
        fmt::format("<li><code>{}</code>: {}{}</li>\n", text(suspect.where()), suspect.evidence(),
                    source.empty() ? "" : "<pre>\n" + text(source) + "</pre>");
  }
  std::string parts = folded_list("Where to look", places) + folded_list("What matters", results);
  if (finding.trace_listing.empty()) return parts;
  return parts + "<details><summary>The first bad trace</summary><pre>\n" +
         text(finding.trace_listing) + "</pre></details>\n";
}

// A browser drops the newline that follows <pre>, so an output's own first one stays.
std::string section(const StoredFinding& finding, std::size_t number) {
  const std::string ending =
      finding.ending.empty()
          ? ""
          : "<h3>How it ended</h3><pre class=\"wrapped\">\n" + text(finding.ending) + "</pre>";
  return fmt::format(R"(<section id="finding-{}"><h2>{}</h2><p class="facts">{}</p>{}
<div class="halves"><div><h3>repro.php</h3><pre class="program">
{}</pre></div>
<div><div class="pair"><div><h3>Expected{}</h3><pre class="expected wrapped">
{}</pre></div><div><h3>Actual</h3><pre class="actual wrapped">
{}</pre></div></div>{}
<h3>Run with</h3><pre class="wrapped">{}</pre></div></div>
{}</section>
)",
                     number, heading(finding), history(finding), caution(finding),
                     html::highlighted(support::read_file(finding.repro())),
                     finding.stream.empty() ? "" : " on " + text(finding.stream),
                     html::compared(finding.expected_output, finding.actual_output),
                     html::compared(finding.actual_output, finding.expected_output), ending,
                     text(finding.command), analysis(finding));
}

std::string listing(std::span<const StoredFinding> findings) {
  if (findings.empty()) return {};
  std::string rows;
  std::string sections;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    rows += row(findings[index], index + 1);
    sections += section(findings[index], index + 1);
  }
  return fmt::format(
      R"(<input id="filter" type="search" aria-label="Filter" placeholder="Filter by the table's text or the program's">
<output id="shown"></output>
<div class="scroll"><table id="findings"><thead><tr>
<th class="count" aria-sort="ascending" title="What is new in this build comes first, and then what is gravest"><button>#</button></th>
<th><button>Finding</button></th><th><button>Severity</button></th><th><button>Component</button></th>
<th><button>Summary</button></th><th><button>State</button></th><th class="count"><button>Hits</button></th>
</tr></thead><tbody>
{}</tbody></table></div>
<main>
{}</main>
<script>{}</script>
)",
      rows, sections, kScript);
}

}  // namespace

std::string report_page(std::span<const StoredFinding> findings, const Hunt& hunt) {
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>offtrace findings</title>
<style>{}</style></head><body>
<h1>offtrace findings</h1>
<p class="facts">{}</p>
<div class="halves">{}</div>
{}{}</body></html>
)",
                     kStyle, facts(findings, hunt), plots(findings, hunt),
                     dark_functions(hunt.functions), listing(findings));
}

bool is_report_page(std::string_view page) {
  return page.starts_with("<!doctype html>") &&
         support::contains(page.substr(0, page.find("<style>")),
                           "<title>offtrace findings</title>");
}

}  // namespace offtrace::triage
