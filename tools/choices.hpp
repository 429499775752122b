#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>

namespace taiflow {

/// An option that takes one of the words in `choices`, and calls `take` with what it stands for.
template <class Choices, class Take>
void add_named_choice(CLI::App& command, const char* name, const char* help, const Choices& choices,
                      Take take) {
  const std::map<std::string, typename Choices::value_type::second_type> meaning(choices.begin(),
                                                                                 choices.end());
  command
      .add_option_function<std::string>(
          name, [meaning, take](const std::string& word) { take(meaning.at(word)); }, help)
      ->transform(CLI::IsMember(meaning, CLI::ignore_case));
}

/// The same, which sets `value`.
template <class Value>
void add_choice(CLI::App& command, const char* name, Value& value, const char* help,
                const std::map<std::string, Value>& choices) {
  add_named_choice(command, name, help, choices, [&value](Value chosen) { value = chosen; });
}

}  // namespace taiflow
