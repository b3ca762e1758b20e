#include "engine/graph/declaration.hpp"
#include "nodes/audit/shortcuts.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class AuditNode final : public OutputNode {
 public:
  static void declare(Declaration<AuditNode>& node) {
    node.describe(
        "Puts shortcuts into audit.csv and the report. Those whose D-EER is surely below 40 % are also named on the "
        "terminal and at the top of the report.",
        "audit: {type: audit, in: shortcuts}");
    node.input("in", &AuditNode::in_, {kinds::shortcuts}, "From `shortcuts`.");
  }

  void write(Reader& /*reader*/, Writer& writer) const override { writer.publish(audit_from(*in_.value)); }

 private:
  Input in_;
};

const Registration<AuditNode> registration("audit");

}  // namespace
}  // namespace morphflow
