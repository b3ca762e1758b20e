#include "tools/morphflow/slurm/site.hpp"

#include <ranges>
#include <regex>

#include "engine/graph/graph_file.hpp"
#include "engine/graph/setting.hpp"
#include "nodes/assets/assets.hpp"
#include "tools/morphflow/quantities.hpp"

namespace morphflow {
namespace {

constexpr std::size_t max_word_length = 200;
// Slurm may send a warning a minute early, so a shorter job could get it as it starts.
constexpr int least_warned_minutes = 5;

bool matches(const std::string& text, const char* pattern) {
  return text.size() <= max_word_length && std::regex_match(text, std::regex(pattern));
}

// These go into a script's #SBATCH lines, which have no reliable way to quote.
std::string word_for(const std::string& key, const Yaml& value, const char* pattern, const char* form) {
  if (!matches(value.scalar(key), pattern)) {
    throw GraphError(value.location, fmt::format("'{}' must be {}, not '{}'", key, form, value.text));
  }
  return value.text;
}

std::size_t count_for(const std::string& key, const Yaml& value, double most) {
  ParamSpec param{.name = key, .type = ParamSpec::Type::integer};
  return std::get<std::int64_t>(read_setting(value, param.between(1, most)));
}

void set(Site& site, const std::string& key, const Yaml& value) {
  const std::map<std::string, std::string Site::*> names{{"partition", &Site::partition},
                                                         {"gpu_partition", &Site::gpu_partition},
                                                         {"account", &Site::account},
                                                         {"gres", &Site::gres}};
  const std::map<std::string, std::size_t Site::*> counts{
      {"cpus", &Site::cpus}, {"tasks", &Site::tasks}, {"photos", &Site::photos}};
  if (names.contains(key)) {
    const std::string name = word_for(key, value, R"([\w.,:@+-]*)", "a name without spaces");
    site.*names.at(key) = key == "gres" && name == "none" ? "" : name;
  } else if (counts.contains(key)) {
    site.*counts.at(key) = count_for(key, value, key == "photos" ? 1e9 : 4096);
  } else if (key == "time") {
    site.time =
        word_for(key, value, R"((\d{1,4}-)?\d{1,6}(:\d{1,2}){0,2})", "minutes, or [days-]hours:minutes:seconds");
  } else if (key == "memory") {
    site.memory = read_size(value.scalar(key), key);
  } else {
    for (const Yaml& option : value.scalars(key)) {
      site.sbatch.push_back(word_for(key, option, R"(--[\w.,:@+=/&|*-]+)", "options in the form --name=value"));
    }
  }
}

}  // namespace

const std::vector<Site::Key>& Site::keys() {
  static const std::vector<Key> keys{
      {"partition", "NAME", "Default: the cluster's"},
      {"gpu_partition", "NAME", "For the stages that use a GPU. Default: the same"},
      {"account", "NAME", "Default: yours"},
      {"time", "TIME", "For each task, as Slurm writes it: 4:00:00. Default: the partition's"},
      {"memory", "SIZE", "For each task: 8G. Default: what the plan says that its stage needs"},
      {"gres", "GRES", "For the stages that use a GPU, or none. Default: gpu:1"},
      {"cpus", "N", "For each task. Default: 2"},
      {"tasks", "N", "The most in one array. Default: 100"},
      {"photos", "N", "What a task should map, as far as `tasks` allows. Default: 10000"}};
  return keys;
}

Site Site::read(const std::filesystem::path& file, const std::map<std::string, std::string>& settings) {
  const std::filesystem::path usual =
      user_folder("MORPHFLOW_SITE", "XDG_CONFIG_HOME", ".config", "morphflow/site.yaml");
  const bool is_named = !file.empty() || std::getenv("MORPHFLOW_SITE") != nullptr;
  Site site;
  Mistakes mistakes;
  Yaml root;
  if (is_named || exists(usual)) {
    root = Yaml::parse(std::make_shared<const Source>(read_source(file.empty() ? usual : file)), mistakes);
  }
  if (root.form != Yaml::Form::null) {
    root.expect_map("a site file");
  }
  Texts known(std::from_range, keys() | std::views::transform(&Key::name));
  known.emplace_back("sbatch");
  for (const auto [key, value] : std::views::zip(root.keys, root.items)) {
    if (!std::ranges::contains(known, key.text)) {
      mistakes.add({key.location, fmt::format("a site has no setting '{}'", key.text), suggest(key.text, known)});
    } else if (value.form != Yaml::Form::null) {
      mistakes.attempt([&] { set(site, key.text, value); });
    }
  }
  for (const auto& [key, text] : settings) {
    mistakes.attempt([&] { set(site, key, {.form = Yaml::Form::scalar, .text = text}); });
  }
  mistakes.throw_if_any();
  return site;
}

bool Site::is_long() const {
  // Up to one colon it starts with minutes, and with two it starts with hours.
  if (time.empty() || time.contains('-')) {
    return true;
  }
  const bool has_hours = std::ranges::count(time, ':') == 2;
  const int minutes = has_hours ? 60 * std::stoi(time) + std::stoi(time.substr(time.find(':') + 1)) : std::stoi(time);
  return minutes >= least_warned_minutes;
}

}  // namespace morphflow
