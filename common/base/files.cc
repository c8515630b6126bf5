#include "common/base/files.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace stride {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool Descriptor::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

ScratchFolder::ScratchFolder(std::string_view prefix) {
  std::string pattern = std::filesystem::temp_directory_path() / absl::StrCat(prefix, "-XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

absl::Status FileError(const Path& path) {
  const int number = errno;
  return {absl::ErrnoToStatusCode(number),
          absl::StrCat(path.string(), ": ", std::generic_category().message(number))};
}

absl::StatusOr<std::string> ReadFile(const Path& path, size_t max_bytes) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    return absl::NotFoundError(
        absl::StrCat(path.string(), ": ", error ? error.message() : "not a regular file"));
  }
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return FileError(path);
  const size_t size = file.tellg();
  if (size > max_bytes) {
    return Invalid(path.string(), ": too large (", size, " bytes; the limit is ", max_bytes, ")");
  }
  std::string contents(size, '\0');
  if (!file.seekg(0).read(contents.data(), size)) return FileError(path);
  return contents;
}

absl::Status WriteFileAtomically(const Path& path, std::string_view contents, bool owner_only) {
  const Path draft = path.parent_path() /
                     absl::StrCat(".", path.filename().string(), ".", syscall(SYS_gettid), ".part");
  const Descriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, owner_only ? 0600 : 0666));
  if (!file || !file.Write(contents) || fsync(file.get()) != 0 ||
      rename(draft.c_str(), path.c_str()) != 0) {
    absl::Status status = FileError(path);
    unlink(draft.c_str());
    return status;
  }
  return SyncFolderOf(path);
}

absl::Status SyncFolderOf(const Path& path) {
  const Path folder = path.has_parent_path() ? path.parent_path() : ".";
  const Descriptor listing(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return listing && fsync(listing.get()) == 0 ? absl::OkStatus() : FileError(folder);
}

absl::Status CheckReplaceable(const Path& path, std::string_view what,
                              const std::function<bool(const Path&)>& is_own) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored) || std::filesystem::file_size(path, ignored) == 0 ||
      is_own(path))
    return absl::OkStatus();
  return absl::AlreadyExistsError(
      absl::StrCat(path.string(), ": exists already, and is not ", what, "; choose another name"));
}

absl::Status MakeFolders(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  errno = error.value();
  return error ? FileError(path) : absl::OkStatus();
}

}  // namespace stride
