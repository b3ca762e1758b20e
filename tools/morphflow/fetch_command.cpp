#include <algorithm>
#include <atomic>

#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/fetch.hpp"
#include "tools/morphflow/progress_display.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

const Asset& asset_called(const std::string& name) {
  const auto found = std::ranges::find(asset_catalogue(), name, &Asset::name);
  if (found == asset_catalogue().end()) {
    Texts names;
    std::ranges::transform(asset_catalogue(), std::back_inserter(names), &Asset::name);
    throw InputError("there is no asset '{}'; {}", name, suggest(name, names));
  }
  return *found;
}

void print_terms(const Asset& asset) {
  fmt::print("{}: {}\n  Terms: {}\n", asset.name, asset.content, asset.terms);
  flush_output();
}

}  // namespace

void fetch_command(const std::vector<std::string>& names, const std::string& mirror) {
  if (names.empty()) {
    std::ranges::for_each(asset_catalogue(), print_terms);
  }
  std::ranges::for_each(names, asset_called);
  for (const std::string& name : names) {
    const Asset& asset = asset_called(name);
    print_terms(asset);
    std::atomic<std::size_t> done = 0;
    const ProgressDisplay display(
        [&] { return ProgressDisplay::Reading{.unit = "files", .done = done, .total = asset.files.size()}; });
    const std::size_t downloaded = fetch(asset, assets_folder(), mirror, [&] { ++done; });
    say(fmt::format("  In {}: {} files checked, {} of them downloaded.", (assets_folder() / name).string(),
                    asset.files.size(), downloaded));
  }
}

}  // namespace morphflow
