#include "tools/morphflow/fetch.hpp"

#include <thread>

#include <httplib.h>

#include "engine/data/errors.hpp"
#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

// The SHA-256 of "abc", from FIPS 180-2.
constexpr const char* abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

// Serves the scratch folder's `served` on the loopback interface.
class Fetch : public Program {
 protected:
  void SetUp() override {
    scratch.write("served/toy/deep/a.txt", "abc");
    server.set_mount_point("/", scratch / "served");
    server.set_mount_point("/real", real_assets());
    server.Get("/moved",
               [](const httplib::Request&, httplib::Response& response) { response.set_redirect("/toy/deep/a.txt"); });
    server.Get("/cut", [](const httplib::Request&, httplib::Response& response) {
      response.set_content_provider(
          3, "text/plain", [](std::size_t, std::size_t, httplib::DataSink& sink) { return !sink.write("ab", 2); });
    });
    url = "http://127.0.0.1:" + std::to_string(server.bind_to_any_port("127.0.0.1"));
    listener = std::thread([this] { server.listen_after_bind(); });
    server.wait_until_ready();
  }

  void TearDown() override {
    server.stop();
    listener.join();
  }

  std::size_t fetch_from(const std::string& address, const std::string& mirror = "") {
    const Asset toy{.name = "toy",
                    .content = "",
                    .terms = "",
                    .files = {{.path = "deep/a.txt", .sha256 = abc, .url = url + address}}};
    return fetch(toy, scratch / "assets", mirror);
  }

  httplib::Server server;
  std::thread listener;
  std::string url;
};

TEST_F(Fetch, GetsWhatIsMissingOrWrongAndNothingElse) {
  EXPECT_EQ(fetch_from("/moved"), 1);
  EXPECT_EQ(fetch_from("/absent"), 0);
  scratch.write("assets/toy/deep/a.txt", "abd");
  EXPECT_EQ(fetch_from("/absent", url + "/"), 1);
  EXPECT_EQ(scratch.read("assets/toy/deep/a.txt"), "abc");
}

TEST_F(Fetch, UnpacksBzip2) {
  const std::string packed(
      "\102\132\150\071\061\101\131\046\123\131\144\214\273\163\000\000\000\001\000\070"
      "\000\040\000\041\230\031\204\141\167\044\123\205\011\006\110\313\267\060",
      38);
  scratch.write("served/cut.bz2", packed.substr(0, 30));
  EXPECT_THAT(error_of<RunError>([&] { fetch_from("/cut.bz2"); }), HasSubstr("not a whole bzip2 file"));
  scratch.write("served/a.bz2", packed);
  EXPECT_EQ(fetch_from("/a.bz2"), 1);
  EXPECT_EQ(scratch.read("assets/toy/deep/a.txt"), "abc");
}

TEST_F(Fetch, LeavesNoFileAfterAFailure) {
  scratch.write("served/wrong", "abd");
  EXPECT_THAT(error_of<RunError>([&] { fetch_from("/wrong"); }), HasSubstr(std::string("not ") + abc));
  EXPECT_THAT(error_of<RunError>([&] { fetch_from("/absent"); }), HasSubstr("404"));
  EXPECT_THAT(error_of<RunError>([&] { fetch_from("/cut"); }), HasSubstr("cannot download"));
  EXPECT_FALSE(fs::exists(scratch / "assets"));
}

TEST_F(Fetch, TheCommandPrintsTheTermsAndRefusesAWrongFile) {
  assets = scratch / "assets";
  scratch.write("served/yunet/face_detection_yunet_2023mar.onnx", "something else");
  const Ended ended = morphflow({"fetch", "yunet", "--mirror", url});
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.out, HasSubstr("Terms: MIT"));
  EXPECT_THAT(ended.err, HasSubstr("SHA-256"));
}

TEST_F(Fetch, TheCommandGetsTheRealSetsFromAMirror) {
  if (!has_real_faces()) {
    GTEST_SKIP() << needs_real_faces;
  }
  assets = scratch / "assets";
  const Ended ended = morphflow({"fetch", "london", "--mirror", url + "/real"});
  EXPECT_THAT(ended.out + ended.err, AllOf(HasSubstr("CC BY 4.0"), HasSubstr("307 of them downloaded")));
  EXPECT_EQ(morphflow({"check", shipped("make_morphs")}).status, 0);
}

}  // namespace
}  // namespace morphflow::test
