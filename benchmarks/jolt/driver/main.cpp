// Steps one of the scenes of internal/scenes in Jolt, one step a frame at default settings.
//
//   jolt-driver SCENE COUNT WARM FRAMES WORKERS
//
// It prints the milliseconds a frame and the scene's quality figure.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <vector>

using namespace JPH;

namespace {

// Each has a broad-phase tree of its own. Aloof bodies meet all but each other.
enum Layer : ObjectLayer { Static, Moving, Aloof, Layers };

[[noreturn]] void fail(const char *why) {
  std::fprintf(stderr, "%s\n", why);
  std::exit(1);
}

struct World {
  BroadPhaseLayerInterfaceTable trees{Layers, Layers};
  ObjectLayerPairFilterTable pairs{Layers};
  std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> treeFilter;
  PhysicsSystem system;
  std::vector<BodyID> awake, resting; // to be added in one batch each
  std::vector<Body *> measured;       // the quality figure is their mean height
  bool lowest = false;                // or their least

  World(uint bodies, uint contacts) {
    for (ObjectLayer l = 0; l < Layers; l++) trees.MapObjectToBroadPhaseLayer(l, BroadPhaseLayer(l));
    pairs.EnableCollision(Moving, Static);
    pairs.EnableCollision(Moving, Moving);
    pairs.EnableCollision(Aloof, Static);
    pairs.EnableCollision(Aloof, Moving);
    treeFilter = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(trees, Layers, pairs, Layers);
    system.Init(bodies, 0, 2 * contacts, contacts, trees, *treeFilter, pairs);
    system.SetGravity(Vec3(0, -9.81f, 0));
  }

  // A mass of zero makes a static body.
  Body *add(const Shape *shape, Vec3 at, float mass, Layer layer, bool asleep = false) {
    BodyCreationSettings s(shape, at, Quat::sIdentity(), mass > 0 ? EMotionType::Dynamic : EMotionType::Static, layer);
    s.mFriction = 0.6f;
    s.mLinearDamping = s.mAngularDamping = 0;
    s.mAllowSleeping = asleep;
    s.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    s.mMassPropertiesOverride.mMass = mass;
    Body *body = system.GetBodyInterface().CreateBody(s);
    if (!body) fail("too many bodies");
    (mass > 0 && !asleep ? awake : resting).push_back(body->GetID());
    return body;
  }

  void wall(Vec3 half, Vec3 at) { add(new BoxShape(half), at, 0, Static); }
  void floor(float reach) { wall(Vec3(reach, 1, reach), Vec3(0, -1, 0)); }

  void insert(std::vector<BodyID> &ids, EActivation activation) {
    if (ids.empty()) return;
    BodyInterface &bodies = system.GetBodyInterface();
    bodies.AddBodiesFinalize(ids.data(), ids.size(), bodies.AddBodiesPrepare(ids.data(), ids.size()), activation);
  }

  double quality() const {
    double sum = 0, least = INFINITY;
    for (Body *b : measured) {
      sum += b->GetPosition().GetY();
      least = std::min<double>(least, b->GetPosition().GetY());
    }
    return lowest ? least : sum / measured.size();
  }
};

float centred(int i, int n, float spacing) { return (2 * i - n + 1) * spacing / 2; }
int gridSide(int count) { return std::ceil(std::sqrt(count)); }
Vec3 gridPoint(int i, int side, float spacing) {
  return Vec3(centred(i % side, side, spacing), 0, centred(i / side, side, spacing));
}

void pyramids(World &w, int count) {
  const int base = 10, side = gridSide(count);
  w.floor(12 * side);
  RefConst<Shape> cube = new BoxShape(Vec3::sReplicate(0.5f));
  for (int i = 0; i < count; i++)
    for (int row = 0; row < base; row++)
      for (int column = 0; column < base - row; column++) {
        Body *b = w.add(cube, gridPoint(i, side, 12) + Vec3(centred(column, base - row, 1), row + 0.5f, 0), 100, Moving);
        if (row == base - 1) w.measured.push_back(b);
      }
  w.lowest = true;
}

void marbles(World &w, int count) {
  const int side = std::max(1L, std::lround(25 * std::cbrt(count / 10000.0)));
  const float half = 0.3f * side + 0.5f, wall = 0.3f * (count / (side * side)) + 1;
  w.floor(half + 1);
  for (float sign : {-1.f, 1.f}) {
    w.wall(Vec3(0.5f, wall, half + 1), Vec3(sign * (half + 0.5f), wall, 0));
    w.wall(Vec3(half, wall, 0.5f), Vec3(0, wall, sign * (half + 0.5f)));
  }
  RefConst<Shape> marble = new SphereShape(0.25f);
  for (int i = 0; i < count; i++) {
    int layer = i / (side * side);
    Vec3 shift(0.1f * (layer % 2), 0.5f + 0.6f * layer, 0.05f * (layer % 3));
    w.measured.push_back(w.add(marble, gridPoint(i % (side * side), side, 0.6f) + shift, 1, Moving));
  }
}

void net(World &w, int count) {
  const int side = gridSide(count);
  RefConst<Shape> ball = new SphereShape(0.4f);
  std::vector<Body *> balls;
  auto join = [&](int a, int b) {
    PointConstraintSettings s;
    s.mPoint1 = s.mPoint2 = 0.5f * (balls[a]->GetPosition() + balls[b]->GetPosition());
    w.system.AddConstraint(s.Create(*balls[a], *balls[b]));
  };
  for (int i = 0; i < count; i++) {
    int row = i / side, column = i % side;
    balls.push_back(w.add(ball, Vec3(centred(column, side, 1), -row, 0), row > 0 ? 1 : 0, Aloof));
    if (row > 0) join(i - side, i);
    if (row > 0 && column > 0) join(i - 1, i);
    if (row == (count - 1) / side) w.measured.push_back(balls[i]);
  }
}

void flight(World &w, int count) {
  const int side = gridSide(count);
  RefConst<Shape> ball = new SphereShape(0.1f);
  for (int i = 0; i < count; i++) {
    Body *b = w.add(ball, gridPoint(i, side, 3), 1, Aloof);
    b->SetLinearVelocity(Vec3(10, 5, 0));
    if (i == count / 2) w.measured.push_back(b);
  }
}

void city(World &w, int count) {
  const int side = gridSide(count);
  RefConst<Shape> block = new BoxShape(Vec3(1.5f, 1, 1.5f)), crate = new BoxShape(Vec3::sReplicate(0.5f));
  for (int i = 0; i < count; i++) {
    Vec3 p = gridPoint(i, side, 4);
    w.add(block, p + Vec3(0, -1, 0), 0, Static);
    if (i % 10 == 9)
      w.add(crate, p + Vec3(0, 0.5f, 0), 10, Moving, true);
    else if (w.measured.size() < 100)
      w.measured.push_back(w.add(crate, p + Vec3(0, 0.6f, 0), 10, Moving));
  }
}

// Jolt's buffers are of a fixed size, and too large a one costs time in every step.
struct Scene {
  void (*build)(World &, int count);
  uint bodies, contacts; // at most, for each of count
};

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, Scene> scenes = {
      {"pyramids", {pyramids, 55, 250}}, {"marbles", {marbles, 1, 8}}, {"net", {net, 1, 0}},
      {"flight", {flight, 1, 0}},        {"city", {city, 2, 0}},
  };
  if (argc != 6 || !scenes.count(argv[1])) fail("usage: jolt-driver SCENE COUNT WARM FRAMES WORKERS");
  const Scene &scene = scenes.at(argv[1]);
  const int count = std::atoi(argv[2]), warm = std::atoi(argv[3]), frames = std::atoi(argv[4]), workers = std::atoi(argv[5]);
  if (count < 1 || warm < 0 || frames < 1 || workers < 1) fail("COUNT, FRAMES and WORKERS must be at least 1");

  RegisterDefaultAllocator();
  Factory::sInstance = new Factory;
  RegisterTypes();
  TempAllocatorImplWithMallocFallback scratch(512 << 20);
  JobSystemThreadPool jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, workers - 1); // the caller works too

  World w(scene.bodies * count + 16, scene.contacts * count + 1024);
  scene.build(w, count);
  w.insert(w.resting, EActivation::DontActivate);
  w.insert(w.awake, EActivation::Activate);
  w.system.OptimizeBroadPhase();

  auto run = [&](int steps) {
    for (int i = 0; i < steps; i++)
      if (w.system.Update(1.0f / 60, 1, &scratch, &jobs) != EPhysicsUpdateError::None) fail("Jolt ran out of a buffer");
  };
  run(warm);
  auto began = std::chrono::steady_clock::now();
  run(frames);
  std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - began;
  std::printf("%.9g %.9g\n", spent.count() / frames, w.quality());
}
