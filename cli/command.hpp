#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace CLI {
class App;
}

namespace corella::cli {

// Declares a command's flags. Values arrive as text, for config/ to parse.
class Flags {
 public:
  using Setter = std::function<void(const std::string&)>;

  explicit Flags(CLI::App& app) : app_{&app} {}

  // `names` is like "--device,--devices".
  void value(const std::string& names, const std::string& placeholder, const std::string& help,
             const Setter& set);
  // With `implied`, the flag may stand without a value.
  void repeated(const std::string& names, const std::string& placeholder, const std::string& help,
                Setter add, const std::string& implied = {});
  void toggle(const std::string& names, const std::string& help, bool& target);
  // Hidden from the help, and refused with `hint`.
  void refuse(const std::string& names, const std::string& hint);
  // Flags declared from here on are listed under `title`.
  void section(std::string title) { section_ = std::move(title); }

 private:
  CLI::App* app_;
  std::string section_ = "Options";
};

class Command {
 public:
  struct Help {
    const char* name;
    const char* summary;
    const char* example;
  };

  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] virtual Help help() const = 0;
  virtual void declare(Flags& flags) = 0;
  // Returns the exit status.
  [[nodiscard]] virtual int run() = 0;
};

// The command that the arguments select, with its flags set; null once help or the version has been
// printed. Throws a usage Error.
[[nodiscard]] Command* parse_arguments(std::span<const std::unique_ptr<Command>> commands, int argc,
                                       const char* const* argv);

[[nodiscard]] std::unique_ptr<Command> mine_command();
[[nodiscard]] std::unique_ptr<Command> devices_command();
[[nodiscard]] std::unique_ptr<Command> bench_command();
[[nodiscard]] std::unique_ptr<Command> tune_command();
[[nodiscard]] std::unique_ptr<Command> solve_command();
[[nodiscard]] std::unique_ptr<Command> fidelity_command();
[[nodiscard]] std::unique_ptr<Command> verify_command();
[[nodiscard]] std::unique_ptr<Command> pool_command();
[[nodiscard]] std::unique_ptr<Command> worker_command();

}  // namespace corella::cli
