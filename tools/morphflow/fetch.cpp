#include "tools/morphflow/fetch.hpp"

#include <array>
#include <memory>

#include <bzlib.h>
#include <curl/curl.h>

#include "engine/data/errors.hpp"
#include "engine/data/files.hpp"

namespace morphflow {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{1} << 30U;
constexpr long patience_seconds = 60;
constexpr int attempts = 3;

// Keeps its connection from one file to the next.
class Downloader {
 public:
  Downloader() {
    curl_easy_setopt(curl_.get(), CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl_.get(), CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl_.get(), CURLOPT_PROTOCOLS_STR, "https,http,file");
    curl_easy_setopt(curl_.get(), CURLOPT_CONNECTTIMEOUT, patience_seconds);
    curl_easy_setopt(curl_.get(), CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl_.get(), CURLOPT_LOW_SPEED_TIME, patience_seconds);
    curl_easy_setopt(curl_.get(), CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(max_file_bytes));
    curl_easy_setopt(curl_.get(), CURLOPT_USERAGENT, "morphflow");
    curl_easy_setopt(curl_.get(), CURLOPT_ERRORBUFFER, error_.data());
    curl_easy_setopt(curl_.get(), CURLOPT_WRITEFUNCTION, append);
    // The packaged libcurl trusts only its own bundle, and an institution's mirror or proxy has its own authority.
    curl_easy_setopt(curl_.get(), CURLOPT_CAPATH, "/etc/ssl/certs");
    if (const char* bundle = std::getenv("SSL_CERT_FILE")) {
      curl_easy_setopt(curl_.get(), CURLOPT_CAINFO, bundle);
    }
  }

  std::string get(const std::string& url) {
    curl_easy_setopt(curl_.get(), CURLOPT_URL, url.c_str());
    for (int attempt = 1;; ++attempt) {
      std::string bytes;
      curl_easy_setopt(curl_.get(), CURLOPT_WRITEDATA, &bytes);
      const CURLcode status = curl_easy_perform(curl_.get());
      if (status == CURLE_OK) {
        return bytes;
      }
      const bool was_cut_off =
          status == CURLE_PARTIAL_FILE || status == CURLE_RECV_ERROR || status == CURLE_GOT_NOTHING;
      if (!was_cut_off || attempt == attempts) {
        throw RunError("cannot download {}: {}", url, error_[0] != 0 ? error_.data() : curl_easy_strerror(status));
      }
    }
  }

 private:
  static std::size_t append(char* data, std::size_t size, std::size_t count, void* bytes) {
    static_cast<std::string*>(bytes)->append(data, size * count);
    return size * count;
  }

  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<CURL, void (*)(CURL*)> curl_{curl_easy_init(), curl_easy_cleanup};
};

std::string unpacked(std::string packed, const std::string& url) {
  std::string bytes;
  int status = BZ_OK;
  bytes.resize_and_overwrite(max_file_bytes, [&](char* room, std::size_t size) {
    auto length = static_cast<unsigned>(size);
    status = BZ2_bzBuffToBuffDecompress(room, &length, packed.data(), static_cast<unsigned>(packed.size()), 0, 0);
    return status == BZ_OK ? length : 0;
  });
  if (status != BZ_OK) {
    throw RunError("{} is not a whole bzip2 file", url);
  }
  return bytes;
}

}  // namespace

std::size_t fetch(const Asset& asset, const std::filesystem::path& folder, std::string mirror,
                  const std::function<void()>& after_each_file) {
  mirror.erase(mirror.find_last_not_of('/') + 1);
  Downloader downloader;
  std::size_t downloaded = 0;
  for (const Asset::File& file : asset.files) {
    const std::filesystem::path path = folder / asset.name / file.path;
    if (!std::filesystem::exists(path) || sha256_of(read_file(path, max_file_bytes)) != file.sha256) {
      const std::string url = mirror.empty() ? file.url : fmt::format("{}/{}/{}", mirror, asset.name, file.path);
      const std::string bytes = url.ends_with(".bz2") ? unpacked(downloader.get(url), url) : downloader.get(url);
      if (const std::string found = sha256_of(bytes); found != file.sha256) {
        throw RunError("{} is not the file that was expected: its SHA-256 is {}, not {}", url, found, file.sha256);
      }
      const Unfinished unfinished(path.parent_path());
      write_file(unfinished.path(), bytes);
      unfinished.finish(path);
      ++downloaded;
    }
    after_each_file();
  }
  return downloaded;
}

}  // namespace morphflow
