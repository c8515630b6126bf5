#ifndef STRIDE_COMMON_BASE_FILES_H_
#define STRIDE_COMMON_BASE_FILES_H_

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "common/base/status.h"

namespace stride {

using Path = std::filesystem::path;

// Refuses anything but a regular file of at most `max_bytes`.
absl::StatusOr<std::string> ReadFile(const Path& path, size_t max_bytes);

// After any crash `path` holds its old contents or all of the new. Blocks until they are on disk.
absl::Status WriteFileAtomically(const Path& path, std::string_view contents,
                                 bool owner_only = false);

// Blocks until the file's name is on disk.
absl::Status SyncFolderOf(const Path& path);

// For a command's output: refuses a file that is there, unless it is empty or is the command's own
// earlier output, which `what` names.
absl::Status CheckReplaceable(const Path& path, std::string_view what,
                              const std::function<bool(const Path&)>& is_own);

absl::Status MakeFolders(const Path& path);

// The error for a system call on `path` that has just failed.
absl::Status FileError(const Path& path);

// A new private folder, removed with this object. Throws if it cannot be made.
class ScratchFolder {
 public:
  explicit ScratchFolder(std::string_view prefix = "stride");
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();
  const Path& path() const { return path_; }

 private:
  Path path_;
};

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept { std::swap(number_, other.number_); }
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  // False, with errno set, if not all was written.
  bool Write(std::string_view bytes) const;

 private:
  int number_ = -1;
};

}  // namespace stride

#endif  // STRIDE_COMMON_BASE_FILES_H_
