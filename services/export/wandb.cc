#include "services/export/wandb.h"

#include <zlib.h>

#include "common/base/sealed_file.h"
#include "common/task/task_loader.h"
#include "learner/run/run_folder.h"
#include "services/reports/curves.h"
#include "stride/v1/wandb.pb.h"

namespace stride {

namespace {

// LevelDB's log format: records in pieces that do not cross blocks.
void Append(const v1::WandbRecord& record, std::string* file) {
  constexpr size_t kBlock = 32768, kHeader = 7;
  enum Piece : char { kWhole = 1, kFirst, kMiddle, kLast };
  const std::string bytes = record.SerializeAsString();
  std::string_view rest = bytes;
  for (bool first = true; !rest.empty(); first = false) {
    const auto room = [&] { return kBlock - file->size() % kBlock; };
    if (room() < kHeader) file->append(room(), '\0');
    const std::string_view piece = rest.substr(0, room() - kHeader);
    rest.remove_prefix(piece.size());
    const char type = first ? (rest.empty() ? kWhole : kFirst) : (rest.empty() ? kLast : kMiddle);
    const std::string typed = type + std::string(piece);
    absl::StrAppend(file,
                    LittleEndian<uint32_t>(
                        crc32(0, reinterpret_cast<const Bytef*>(typed.data()), typed.size())),
                    LittleEndian<uint16_t>(piece.size()), typed);
  }
}

void Add(const std::string& key, const Json& value, v1::WandbItems* items) {
  v1::WandbItem* item = items->add_items();
  item->set_key(key);
  item->set_value_json(Dump(value));
}

}  // namespace

absl::StatusOr<Path> WriteWandbRun(const Path& run, const v1::Checkpoint& state,
                                   const std::string& project, std::span<const std::string> tags) {
  const std::string id =
      Sha256(absl::StrCat(Serialize(state.bundle()), RunName(run), state.updates())).substr(0, 8);
  std::string file(":W&B\xE1\xBE\0", 7);
  v1::WandbRecord record;
  v1::WandbRun* header = record.mutable_run();
  header->set_run_id(id);
  header->set_project(AsUtf8(project));
  header->set_display_name(AsUtf8(RunName(run)));
  for (const std::string& tag : tags) header->add_tags(AsUtf8(tag));
  const Json task = ToJson(state.bundle().task());
  for (const auto& [key, value] : task.items()) Add(key, value, header->mutable_config());
  Append(record, &file);

  const Json curves = Curves::Of(run, state.updates()).ToJson();
  for (size_t point = 0; point < curves.value("steps", Json()).size(); ++point) {
    record.Clear();
    Add("_step", std::llround(curves["steps"][point].get<double>()), record.mutable_history());
    for (const auto& [name, values] : curves.items()) {
      if (!std::isnan(values[point].get<double>()))
        Add(name, values[point], record.mutable_history());
    }
    Append(record, &file);
  }
  record.mutable_exit();
  Append(record, &file);
  const Path folder = run / "wandb" / ("offline-run-" + id);
  ABSL_RETURN_IF_ERROR(MakeFolders(folder / "files"));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(folder / ("run-" + id + ".wandb"), file));
  return folder;
}

}  // namespace stride
