#include "tools/morphflow/preview.hpp"

#include <ranges>
#include <unordered_map>

#include <fmt/ranges.h>

#include "engine/data/value.hpp"
#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/report/panels.hpp"
#include "nodes/selection/ranking.hpp"

namespace morphflow {
namespace {

constexpr std::size_t max_detail_letters = 200;

}  // namespace

bool Preview::is_drawn(const Kind& kind) {
  return kind == kinds::image || kind == kinds::jpeg || kind == kinds::planes || kind == kinds::evidence;
}

void Preview::add_row(const Coordinates& at, const Row& row) { add_line(at).append_range(row.attributes); }

void Preview::add_cell(const Coordinates& at, const Row& row, const Cell& cell, const Layout& layout) {
  if (is_drawn(kind_) && !cell.failure) {
    draw(cell.tensor, layout, row.name() + (at.empty() ? "" : "\n" + short_text(at)));
    return;
  }
  Line& line = add_line(at);
  line.append_range(Line{{"path", row.name()}, {"label", row["label"]}});
  if (cell.failure) {
    line.emplace_back("failure", cell.failure->reason);
    return;
  }
  if (kind_ == kinds::landmarks) {
    for (const auto [index, number] :
         cell.tensor.values<double>() | std::views::take(max_numbers_) | std::views::enumerate) {
      line.emplace_back(fmt::format("{}{}", "xy"[index % 2], index / 2), fmt::format("{:.1f}", number));
    }
    return;
  }
  const Texts names = kind_ == kinds::eyes ? Texts{"left_x", "left_y", "right_x", "right_y"} : layout.names();
  for (const auto [name, number] :
       std::views::zip(names, cell.tensor.values<float>()) | std::views::take(max_numbers_)) {
    line.emplace_back(name, fmt::to_string(number));
  }
  if (names.size() > max_numbers_) {
    line.emplace_back("...", fmt::format("{} more", names.size() - max_numbers_));
  }
}

void Preview::add_value(const Coordinates& at, const Value& value) {
  if (kind_ == kinds::picture) {
    sheet_.add(as_mat(value.arrays.at("picture")), short_text(at));
  } else if (kind_ == kinds::filters) {
    sheet_.add_planes(value.arrays.at("filters"), {}, short_text(at));
  } else if (kind_ == kinds::ranking) {
    const Ranking ranking = Ranking::from(value);
    for (const auto [rank, entry, score] : std::views::zip(std::views::iota(1), ranking.entries, ranking.scores)) {
      add_line(at).append_range(
          Line{{"rank", fmt::to_string(rank)}, {"name", entry.name}, {"score", fmt::to_string(score)}});
    }
  } else {
    const auto add_part = [&](const std::string& name, std::string content) {
      add_line(at).append_range(Line{{"part", name}, {"content", std::move(content)}});
    };
    add_part("type", value.type);
    for (const auto& [name, detail] : value.details.items()) {
      const std::string text = detail.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
      add_part(name, text.size() > max_detail_letters ? text.substr(0, max_detail_letters) + "..." : text);
    }
    for (const auto& [name, array] : value.arrays) {
      add_part(name, fmt::format("{} numbers", fmt::join(array.shape(), " x ")));
    }
  }
}

TextTable Preview::table() const {
  TextTable table;
  std::unordered_map<std::string, std::size_t> places;
  for (const std::string& name : lines_ | std::views::join | std::views::keys) {
    if (places.try_emplace(name, places.size()).second) {
      table.header.push_back(name);
    }
  }
  for (const Line& line : lines_) {
    Fields& fields = table.rows.emplace_back(places.size());
    std::ranges::for_each(line, [&](const Attributes::Item& item) { fields[places.at(item.first)] = item.second; });
  }
  return table;
}

Preview::Line& Preview::add_line(const Coordinates& at) { return lines_.emplace_back(std::from_range, at); }

void Preview::draw(const Tensor& tensor, const Layout& layout, const std::string& caption) {
  if (kind_ == kinds::planes || kind_ == kinds::evidence) {
    sheet_.add_planes(tensor, layout.entries ? layout.names() : Texts(), caption);
  } else {
    sheet_.add(as_mat(kind_ == kinds::jpeg ? decode_photo(tensor.bytes()) : tensor), caption);
  }
}

}  // namespace morphflow
