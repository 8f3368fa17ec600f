apiVersion: v2
name: syrinx
description: Self-hosted text to speech and speech to text
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.25.0-0'
