#include "tests/program/program.hpp"

#include <ranges>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include "nodes/tables/csv.hpp"

namespace morphflow::test {
namespace {

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  std::ranges::transform(words, std::back_inserter(pointers), [](std::string& word) { return word.data(); });
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

int Program::start(const Words& words) {
  Words command{program_path()};
  command.append_range(words);
  Words environment{"HOME=" + scratch.path().string(), "MORPHFLOW_CACHE=cache", "MORPHFLOW_ASSETS=" + assets.string()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, scratch.path().c_str());
  posix_spawn_file_actions_addopen(&actions, 1, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t process = 0;
  const int error = posix_spawn(&process, command[0].c_str(), &actions, nullptr, pointers_to(command).data(),
                                pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "run this test through ctest");
  }
  return process;
}

Ended Program::finish(int process) {
  int status = 0;
  waitpid(process, &status, 0);
  return {.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          .out = scratch.read("stdout"),
          .err = scratch.read("stderr")};
}

Ended Program::run(const std::string& graph, Words words, const std::string& out) {
  words.insert(words.begin(), {"run", graph.ends_with(".yaml") ? graph : shipped(graph), "--out", out});
  Ended ended = morphflow(words);
  EXPECT_EQ(ended.status, 0) << ended.err;
  return ended;
}

void Program::draw_corpus(int people, int seed, const std::string& folder) {
  scratch.write("draw.yaml", fmt::format(R"(nodes:
    drawn: {{type: drawn_faces, people: {}, seed: {}, size: [200, 250]}}
    made: {{type: morph, in: drawn, partners: 1, size: [180, 225], eye_share: 0.27}}
    files: {{type: encode_jpeg, in: made}}
    corpus: {{type: write_corpus, in: files}})",
                                         people, seed));
  run("draw.yaml", {}, folder);
}

Records Program::table(const std::string& name) const {
  CsvReader csv(scratch / name, [](const Fields&) { return true; }, "any column");
  Records records;
  for (Fields fields; csv.next(fields);) {
    Record& record = records.emplace_back();
    for (std::size_t i = 0; i < fields.size(); ++i) {
      record[csv.header()[i]] = fields[i];
    }
  }
  return records;
}

std::set<std::string> Program::values_of(const std::string& column, const std::string& file) const {
  std::set<std::string> values;
  std::ranges::for_each(table(file), [&](const Record& row) { values.insert(row.at(column)); });
  return values;
}

void Program::write_table(const std::string& name, const Records& records) const {
  const auto columns = std::views::keys(records.front());
  std::string text = csv_line({std::from_range, columns});
  for (const Record& record : records) {
    const auto values = std::views::values(record);
    text += csv_line({std::from_range, values});
  }
  scratch.write(name, text);
}

int Program::computed(const std::string& type) const {
  const nlohmann::json nodes = record()["nodes"];
  int total = 0;
  for (const auto& node : nodes) {
    total += type.empty() || node["type"].get<std::string>() == type ? node["computed"].get<int>() : 0;
  }
  return total;
}

}  // namespace morphflow::test
