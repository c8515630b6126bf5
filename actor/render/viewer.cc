#include "actor/render/viewer.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cmath>

namespace stride {

absl::StatusOr<std::unique_ptr<Viewer>> Viewer::Open(const Simulation& simulation, int width,
                                                     int height, bool window) {
  glfwInitHint(GLFW_PLATFORM, window ? GLFW_ANY_PLATFORM : GLFW_PLATFORM_NULL);
  GLFWwindow* handle = nullptr;
  if (glfwInit() == GLFW_TRUE) {
    if (!window) glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    glfwWindowHint(GLFW_SAMPLES, window ? 4 : 0);
    handle = glfwCreateWindow(width, height, "Stride", nullptr, nullptr);
  }
  if (handle == nullptr) {
    const char* cause = "";
    glfwGetError(&cause);
    return absl::FailedPreconditionError(
        window
            ? absl::StrCat("cannot open a window: ", cause, ". With no display, use --video FILE")
            : absl::StrCat("cannot draw off screen: ", cause,
                           ". It needs Mesa's EGL, such as conda-forge's mesalib"));
  }
  glfwMakeContextCurrent(handle);
  return std::unique_ptr<Viewer>(new Viewer(simulation, handle, {0, 0, width, height}, window));
}

Viewer::Viewer(const Simulation& simulation, GLFWwindow* window, mjrRect area, bool on_screen)
    : simulation_(simulation),
      shown_(simulation.robot()),
      window_(window),
      area_(area),
      on_screen_(on_screen) {
  shown_.SetParameters(simulation.physics().parameters, 0);
  mjModel* model = shown_.model();
  model->vis.global.offwidth = area.width;
  model->vis.global.offheight = area.height;
  model->vis.quality.shadowsize = 0;
  std::fill_n(model->vis.headlight.ambient, 3, 0.62F);
  std::ranges::copy(std::array{0.42F, 0.5F, 0.58F, 1.0F}, model->vis.rgba.fog);
  model->vis.map.fogstart = 1;
  model->vis.map.fogend = 2;
  std::fill_n(model->vis.headlight.specular, 3, 0.1F);
  std::ranges::copy(std::array{0.42F, 0.5F, 0.58F, 1.0F}, model->geom_rgba);
  model->stat.extent = 4;
  mjv_defaultCamera(&camera_);
  camera_.distance = 3.4 * simulation.robot().rest_height_m;
  camera_.azimuth = 125;
  camera_.elevation = -12;
  mjv_defaultOption(&options_);
  mjv_defaultScene(&scene_);
  mjv_makeScene(model, &scene_, 2000);
  scene_.flags[mjRND_FOG] = 1;
  mjr_defaultContext(&context_);
  mjr_makeContext(model, &context_, mjFONTSCALE_100);
  mjr_setBuffer(on_screen ? mjFB_WINDOW : mjFB_OFFSCREEN, &context_);
  glfwSetWindowUserPointer(window, this);
  glfwSetKeyCallback(
      window, [](GLFWwindow* source, int key, int /*scancode*/, int action, int /*modifiers*/) {
        std::string& typed = static_cast<Viewer*>(glfwGetWindowUserPointer(source))->typed_;
        if (action == GLFW_RELEASE) return;
        if (key == GLFW_KEY_ESCAPE) typed += '\033';
        if (key >= GLFW_KEY_RIGHT && key <= GLFW_KEY_UP) typed += "DASW"[key - GLFW_KEY_RIGHT];
        if (key >= GLFW_KEY_SPACE && key <= GLFW_KEY_Z) typed += static_cast<char>(key);
      });
}

Viewer::~Viewer() {
  mjr_freeContext(&context_);
  mjv_freeScene(&scene_);
  glfwTerminate();
}

void Viewer::Mark(FootstepPlan plan, std::vector<Obstacle> obstacles) {
  plan_ = std::move(plan);
  obstacles_ = std::move(obstacles);
}

void Viewer::AddBox(const Vector3& centre_m, const Vector3& half_size_m, double yaw_rad,
                    const std::array<float, 4>& rgba) {
  if (scene_.ngeom == scene_.maxgeom) return;
  const double cosine = std::cos(yaw_rad), sine = std::sin(yaw_rad);
  const mjtNum rotation[] = {cosine, -sine, 0, sine, cosine, 0, 0, 0, 1};
  mjv_initGeom(&scene_.geoms[scene_.ngeom++], mjGEOM_BOX, half_size_m.data(), centre_m.data(),
               rotation, rgba.data());
}

// MuJoCo's own sky is black. A wall far behind the robot takes the fog's colour.
void Viewer::AddSky() {
  const double azimuth_rad = camera_.azimuth * kTwoPi / 360;
  AddBox(Plus(VectorAt(camera_.lookat), Yawed({20, 0, 0}, azimuth_rad)), {0.1, 100, 100},
         azimuth_rad, {1, 1, 1, 1});
}

void Viewer::AddMarks() {
  constexpr double kSeenM = 10;
  for (const auto& [from_m, to_m, radius_m] : obstacles_) {
    const Vector3 along_m = Minus(to_m, from_m);
    AddBox(Lerp(from_m, to_m, 0.5),
           {PlanarNorm(along_m) / 2 + 0.7 * radius_m, 0.7 * radius_m + 0.01, 0.4},
           std::atan2(along_m[1], along_m[0]), {0.75F, 0.35F, 0.3F, 1});
  }
  for (size_t i = 0; i < plan_.size(); ++i) {
    if (PlanarDistance(plan_[i].position_m, VectorAt(camera_.lookat)) > kSeenM) continue;
    AddBox(plan_[i].position_m, {0.1, 0.05, 0.003}, plan_[i].heading_rad,
           FootOf(i) == 0 ? std::array{0.0F, 0.45F, 0.7F, 1.0F}
                          : std::array{0.84F, 0.37F, 0.0F, 1.0F});
  }
}

void Viewer::AddPunch() {
  constexpr int kFrames = 8;
  const Loads& loads = simulation_.physics().loads;
  if (loads.forced_body[0] != 0) {
    punched_body_ = loads.forced_body[0];
    punch_world_n_ = InLane(loads.force_world_n, 0);
    punch_frames_left_ = kFrames;
  }
  if (punch_frames_left_ == 0 || scene_.ngeom == scene_.maxgeom) return;
  const std::array rgba{0.85F, 0.15F, 0.1F, static_cast<float>(punch_frames_left_--) / kFrames};
  const Vector3 from_m = VectorAt(shown_.data()->xpos, punched_body_);
  // MuJoCo draws an arrow at half its length.
  const double m_per_n = simulation_.robot().rest_height_m / simulation_.weight_n()[0];
  mjvGeom* arrow = &scene_.geoms[scene_.ngeom++];
  mjv_initGeom(arrow, mjGEOM_ARROW, nullptr, nullptr, nullptr, rgba.data());
  mjv_connector(arrow, mjGEOM_ARROW, 0.03, from_m.data(),
                Plus(from_m, Lerp({}, punch_world_n_, m_per_n)).data());
}

// Without marks on the ground, a followed robot would seem to walk on the spot.
void Viewer::AddFloorTiles() {
  constexpr double kTileM = 0.5;
  constexpr int kReach = 14;
  const int64_t x0 = std::lround(camera_.lookat[0] / kTileM),
                y0 = std::lround(camera_.lookat[1] / kTileM);
  for (int64_t x = x0 - kReach; x <= x0 + kReach; ++x) {
    for (int64_t y = y0 - kReach; y <= y0 + kReach; ++y) {
      if ((x + y) % 2 == 0)
        AddBox({kTileM * x, kTileM * y, 0}, {kTileM / 2, kTileM / 2, 0.001}, 0,
               {0.5F, 0.58F, 0.66F, 1});
    }
  }
}

// The map repeats, so the four copies nearest to the camera are drawn.
void Viewer::RepeatTerrain() {
  mjvGeom* field =
      std::ranges::find(scene_.geoms, scene_.geoms + scene_.ngeom, mjGEOM_HFIELD, &mjvGeom::type);
  for (int copy = 0; copy < 4; ++copy) {
    mjvGeom& geom = copy == 0 ? *field : (scene_.geoms[scene_.ngeom++] = *field);
    for (int axis = 0; axis < 2; ++axis)
      geom.pos[axis] =
          kTerrainSideM * (std::floor(camera_.lookat[axis] / kTerrainSideM) + (copy >> axis & 1));
  }
}

void Viewer::Draw(const std::string& caption) {
  shown_.Show(simulation_.physics(), 0);
  const Vector3 base_m = VectorAt(shown_.data()->qpos);
  // Eased, or it would jump at each stair.
  const double height_m = simulation_.GroundHeightM(0, base_m) + simulation_.robot().rest_height_m;
  const bool near =
      std::abs(height_m - camera_.lookat[2]) < simulation_.robot().rest_height_m * 0.9;
  std::ranges::copy(
      Vector3{base_m[0], base_m[1], std::lerp(camera_.lookat[2], height_m, near ? 0.1 : 1)},
      camera_.lookat);
  if (on_screen_) glfwGetFramebufferSize(window_, &area_.width, &area_.height);
  mjv_updateScene(shown_.model(), shown_.data(), &options_, nullptr, &camera_, mjCAT_ALL, &scene_);
  AddSky();
  simulation_.robot().ground.terrain_key ? RepeatTerrain() : AddFloorTiles();
  AddMarks();
  AddPunch();
  mjr_render(area_, &scene_, &context_);
  if (!caption.empty())
    mjr_overlay(mjFONT_NORMAL, mjGRID_TOPLEFT, area_, caption.c_str(), nullptr, &context_);
}

std::span<const unsigned char> Viewer::Pixels() {
  pixels_.resize(size_t{3} * area_.width * area_.height);
  mjr_readPixels(pixels_.data(), nullptr, area_, &context_);
  return pixels_;
}

std::string Viewer::Show() {
  glfwSwapBuffers(window_);
  glfwPollEvents();
  if (glfwWindowShouldClose(window_) != 0) typed_ += '\033';
  return std::exchange(typed_, "");
}

}  // namespace stride
