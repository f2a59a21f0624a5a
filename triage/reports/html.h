// Turns any bytes into HTML that shows them as text.
#pragma once

#include <string>
#include <string_view>

namespace offtrace::triage::html {

// Safe between tags and inside a quoted attribute.
std::string text(std::string_view bytes);

// PHP source with its tokens in classes, and each line in an element that the style sheet numbers.
std::string highlighted(std::string_view source);

// `output`, with the lines marked that `other` does not have in the same place.
std::string compared(std::string_view output, std::string_view other);

// A line of Markdown that has only code spans and backslash escapes.
std::string from_markdown(std::string_view line);

}  // namespace offtrace::triage::html
