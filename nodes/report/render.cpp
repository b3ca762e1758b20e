#include "nodes/report/render.hpp"

#include <algorithm>

#include <inja/inja.hpp>
#include <openssl/evp.h>

#include "nodes/embedded.hpp"

namespace morphflow {
namespace {

void escape(nlohmann::json& data) {
  if (data.is_string()) {
    std::string text = inja::htmlescape(data.get_ref<const std::string&>());
    // XML cannot hold control characters in any form.
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    data = std::move(text);
  } else if (data.is_structured()) {
    for (const auto& item : data.items()) {
      if (item.key() != "markup") {
        escape(item.value());
      }
    }
  }
}

}  // namespace

std::string render(const std::string& name, nlohmann::json data) {
  escape(data);
  inja::Environment environment;
  environment.set_trim_blocks(true);
  environment.set_lstrip_blocks(true);
  environment.set_search_included_templates_in_files(false);
  environment.set_include_callback([&](const std::filesystem::path& /*folder*/, const std::string& included) {
    return environment.parse(embedded_file("report/templates/" + included));
  });
  return environment.render(embedded_file("report/templates/" + name), data);
}

std::string base64(std::string_view bytes) {
  std::string letters(4 * ((bytes.size() + 2) / 3) + 1, 0);
  letters.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(letters.data()),
                                 reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  return letters;
}

}  // namespace morphflow
