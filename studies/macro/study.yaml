# Needs no model and no key. Teach its packs with teach.sh first.
study_id: macro
title: A coordinate macro against Reprise with no model
seed: 1
repetitions: 1
timeout_seconds: 180
baseline: macro

analysis_plan:
  primary_endpoint: the task's own evaluator
  contrast: model_free less macro, paired by task
  intent_to_treat: every scheduled episode is in the denominator

conditions:
  - id: macro
    runtime_mode: external
    purpose: Replays the demonstration's screen positions and keys, and types the variant's parameters.
    demonstration: true
    agent: { argv: [python3, macro.py] }
  - id: model_free
    runtime_mode: model_free
    purpose: The pack that was compiled from the same demonstration, with the same parameters.

drifts:
  - id: unchanged
  - id: moved
    command: { argv: [xdotool, getactivewindow, windowmove, --sync, '90', '70'] }
  - id: larger-text
    environment: { GDK_DPI_SCALE: '1.25' }

tasks:
  - { id: save-note, task: ../families/save-note }
  - { id: replace-text, task: ../families/replace-text }
  - { id: create-folder, task: ../families/create-folder }
  - { id: rename-file, task: ../families/rename-file }
