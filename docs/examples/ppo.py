"""Trains the X2 to walk with a plain PyTorch PPO, and writes the actor as ONNX.

Usage: python ppo.py OUT.onnx [STEPS]
"""

import sys
import time

import numpy as np
import torch
from torch import nn

import stride

TASK, ENVIRONMENTS, HORIZON = "x2-walk", 256, 24
# A robot must be able to stand before it can be armed.
SETTINGS = {"commands.stand_probability": 0.1}
GAMMA, LAMBDA, CLIP, EPOCHS, MINIBATCHES, TARGET_KL = 0.97, 0.9, 0.25, 3, 4, 0.03


def mlp(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, 128), nn.ELU(), nn.Linear(128, 128), nn.ELU(), nn.Linear(128, outputs)
    )


def train(steps: int) -> nn.Sequential:
    env = stride.VectorEnv(TASK, ENVIRONMENTS, settings=SETTINGS)
    observed, info = env.reset(seed=1)
    joints = len(env.joint_names)
    actor, critic = mlp(observed.shape[1], joints), mlp(info["critic_obs"].shape[1], 1)
    log_std = nn.Parameter(torch.full((joints,), -0.5))
    parameters = [*actor.parameters(), *critic.parameters(), log_std]
    optimizer, rate = torch.optim.Adam(parameters), 1e-3
    updates, start = steps // (ENVIRONMENTS * HORIZON), time.monotonic()

    for update in range(updates):
        rows = []
        with torch.no_grad():
            for _ in range(HORIZON):
                seen, known = torch.from_numpy(observed), torch.from_numpy(info["critic_obs"])
                choice = torch.distributions.Normal(actor(seen), log_std.exp(), validate_args=False)
                action = choice.sample()
                observed, reward, fell, cut, info = env.step(action.numpy())
                # An episode that merely ran out of time would have gone on earning.
                if cut.any():
                    reward[cut] += (
                        GAMMA
                        * critic(torch.from_numpy(np.stack(info["final_critic_obs"][cut])))[:, 0].numpy()
                    )
                rows.append(
                    (
                        seen,
                        known,
                        action,
                        choice.log_prob(action).sum(1),
                        torch.from_numpy(reward),
                        torch.from_numpy(~(fell | cut)),
                    )
                )
            seen, known, action, log_prob, rewards, goes_on = map(torch.stack, zip(*rows, strict=True))
            values = critic(torch.cat([known, torch.from_numpy(info["critic_obs"])[None]]))[..., 0]
            advantages = torch.zeros_like(values)
            for t in reversed(range(HORIZON)):
                ahead = values[t + 1] + LAMBDA * advantages[t + 1]
                advantages[t] = rewards[t] + GAMMA * goes_on[t] * ahead - values[t]
            returns, advantages = (values + advantages)[:-1], advantages[:-1]
            advantages = (advantages - advantages.mean()) / advantages.std()

        # Steps and noise both shrink toward the end, since the robot runs without noise.
        left = min(1, 0.1 + 1.5 * (1 - update / updates))
        batch = [part.flatten(0, 1) for part in (seen, known, action, log_prob, advantages, returns)]
        for _ in range(EPOCHS):
            for chosen in torch.randperm(HORIZON * ENVIRONMENTS).chunk(MINIBATCHES):
                seen, known, action, log_prob, advantages, returns = (part[chosen] for part in batch)
                choice = torch.distributions.Normal(actor(seen), log_std.exp(), validate_args=False)
                ratio = (choice.log_prob(action).sum(1) - log_prob).exp()
                gain = torch.minimum(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
                optimizer.zero_grad()
                ((critic(known)[:, 0] - returns).square().mean() - gain.mean()).backward()
                for part in (critic.parameters(), [*actor.parameters(), log_std]):
                    nn.utils.clip_grad_norm_(part, 1)
                optimizer.step()
        log_std.data.clamp_(max=np.log(0.1 + 0.5 * left))
        kl = (ratio - 1 - ratio.log()).mean().item()
        optimizer.param_groups[0]["lr"] = rate = min(3e-3, rate * (1.1 if kl < TARGET_KL * left else 0.9))
        if update % 50 == 0 or update == updates - 1:
            done = (update + 1) * ENVIRONMENTS * HORIZON
            speed = done / (time.monotonic() - start)
            print(f"{done} steps, {speed:.0f} steps/s, reward {rewards.mean() / env.dt:.1f}/s")
    return actor


if __name__ == "__main__":
    torch.manual_seed(1)
    torch.set_num_threads(1)
    network = train(int(float(sys.argv[2])) if len(sys.argv) > 2 else 6_000_000)
    torch.onnx.export(
        network.eval(), (torch.zeros(1, network[0].in_features),), sys.argv[1], external_data=False
    )
