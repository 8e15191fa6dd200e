#include "cli/flags.hpp"

#include <CLI/CLI.hpp>
#include <set>

#include "cli/settings_file.hpp"
#include "config/values.hpp"
#include "platform/folders.hpp"
#include "support/error.hpp"

namespace corella::cli {
namespace {

void apply(const Setting& setting, CLI::Option& option) {
  const auto flag = "--" + setting.name;
  if (setting.values.empty()) return;
  const bool repeats = option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
  if (setting.values.size() > 1 && !repeats && option.get_expected_max() <= 1) {
    throw Error{Fault::usage, "{} takes one value, not a list.", flag};
  }
  const bool is_toggle = option.get_expected_max() == 0;
  if (setting.has_boolean && !is_toggle && option.get_type_name() != "on|off") {
    throw Error{Fault::usage, "{} takes a value, not true or false. Write null to leave it out.",
                flag};
  }
  for (const auto& value : setting.values) {
    option.add_result(
        is_toggle ? option.get_flag_value(setting.name, formatted("{}", parse_switch(flag, value)))
                  : value);
  }
  option.run_callback();
}

}  // namespace

std::string Flags::describe(const std::string& names, const std::string& placeholder,
                            const std::string& help) {
  const auto further = spellings_.find(names.substr(0, names.find(',')));
  auto all_names = further == spellings_.end() ? names : names + "," + further->second;
  descriptions_.push_back({all_names.substr(0, all_names.find(",!")), placeholder, help});
  return all_names;
}

void Flags::value(const std::string& names, const std::string& placeholder, const std::string& help,
                  const Setter& set) {
  app_->add_option_function<std::string>(describe(names, placeholder, help), set, help)
      ->type_name(placeholder)
      ->group(section_);
}

void Flags::list(const std::string& names, const std::string& placeholder, const std::string& help,
                 const Setter& set) {
  const auto set_all = [set](const CLI::results_t& words) {
    std::string list = words.empty() ? "" : words[0];
    for (std::size_t word = 1; word < words.size(); ++word)
      list +=
          (words[word - 1].ends_with(',') || words[word].starts_with(',') ? "" : ",") + words[word];
    set(list);
    return true;
  };
  app_->add_option(describe(names, placeholder, help), set_all, help)
      ->option_text(placeholder)
      ->group(section_)
      ->expected(1, -1)
      ->allow_extra_args();
}

void Flags::repeated(const std::string& names, const std::string& placeholder,
                     const std::string& help, Setter add, const std::string& implied) {
  const auto add_each = [add = std::move(add), implied](const CLI::results_t& values) {
    for (const auto& value : values) add(value.empty() ? implied : value);
    return true;
  };
  app_->add_option(describe(names, placeholder, help), add_each, help)
      ->type_name(placeholder)
      ->option_text(placeholder)
      ->group(section_)
      ->type_size(implied.empty() ? 1 : 0, 1)
      ->take_all();
}

void Flags::toggle(const std::string& names, const std::string& help, bool& target) {
  const auto all_names = describe(names, "", help);
  const auto end = all_names.find(",!");
  const auto flag =
      app_->add_flag(all_names.substr(0, end), target, help)->group(section_)->get_name();
  if (end == std::string::npos) return;
  // A flag of its own, since the help would list it as another name for the first.
  app_->add_flag(all_names.substr(end + 1), target)->group("");
  const auto opposite = all_names.substr(end + 2);
  overrides(flag, {opposite});
  overrides(opposite, {flag});
}

void Flags::hidden(const std::string& names,
                   const std::function<void(const std::vector<std::string>&)>& seen) {
  const auto take = [seen](const CLI::results_t& values) {
    seen(values);
    return true;
  };
  app_->add_option(names, take)
      ->type_name("on|off")
      ->expected(0, -1)
      ->allow_extra_args()
      ->take_all()
      ->group("");
}

void Flags::config_file(std::string& path) {
  value("--config", "FILE",
        "Take the flags that are not given here from this file, in JSON or .cfg",
        [this, &path](const auto& text) { config_path_ = path = text; });
}

void Flags::overrides(const std::string& flag, const std::vector<std::string>& others) {
  for (const auto& other : others) overrides_.emplace_back(flag, other);
}

void Flags::apply_config_file() {
  if (!config_path_) return;
  std::set<const CLI::Option*> overridden;
  for (const CLI::Option* const option : app_->get_options()) {
    if (option->count() > 0) overridden.insert(option);
  }
  for (const auto& [flag, other] : overrides_) {
    if (app_->count(flag) > 0) overridden.insert(app_->get_option(other));
  }

  std::set<const CLI::Option*> seen;
  const auto [settings, order] = read_settings(platform::path_of(*config_path_));
  for (const auto& name : order) order_in_file_.push_back(app_->get_option_no_throw("--" + name));
  for (const Setting& setting : settings) {
    try {
      CLI::Option* const option = app_->get_option_no_throw("--" + setting.name);
      if (option == nullptr || setting.name == "config" || setting.name == "help") {
        const auto meant = likely_meant_by("--" + setting.name);
        throw Error{Fault::usage, R"(there is no setting "{}". {})", setting.name,
                    meant ? formatted(R"(The nearest is "{}".)", meant->substr(2))
                          : "The names are those of the long flags in --help."};
      }
      if (!seen.insert(option).second && !option->get_group().empty()) {
        throw Error{Fault::usage, R"("{}" is set twice. Put several values in one list.)",
                    setting.name};
      }
      if (!overridden.contains(option)) apply(setting, *option);
    } catch (const std::runtime_error& error) {
      throw Error{Fault::usage, "{}: {}", setting.place, error.what()};
    }
  }
}

std::size_t Flags::count_before(const std::string& flag,
                                const std::vector<std::string>& others) const {
  const auto& order = order_in_file_.empty() ? app_->parse_order() : order_in_file_;
  const auto first = std::ranges::find(order, app_->get_option(flag));
  if (first == order.end()) return 0;
  return static_cast<std::size_t>(
      std::count_if(order.begin(), first, [&](const CLI::Option* option) {
        return option != nullptr && std::ranges::count(others, option->get_name()) > 0;
      }));
}

std::optional<Flags::Takes> Flags::what_follows(const std::string& flag) const {
  const CLI::Option* const option =
      flag.starts_with('-') ? app_->get_option_no_throw(flag) : nullptr;
  if (option == nullptr) return std::nullopt;
  if (option->get_expected_max() == 0) return Takes::nothing;
  return option->get_items_expected_min() == 0 ? Takes::maybe_a_value : Takes::a_value;
}

std::optional<std::string> Flags::likely_meant_by(const std::string& flag) const {
  std::vector<std::string> known;
  for (const auto& description : descriptions_) {
    std::ranges::copy_if(split(description.names, ","), std::back_inserter(known),
                         [&](const auto& name) { return name.starts_with("--") && name != flag; });
  }
  return likely_meant(lower_case(flag), known);
}

}  // namespace corella::cli
